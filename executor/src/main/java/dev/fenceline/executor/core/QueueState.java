package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.CommandFutures;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.FutureFailure;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.trace.LatencyLog;
import dev.fenceline.executor.trace.Meter;
import dev.fenceline.executor.trace.Origin;
import dev.fenceline.executor.trace.Track;
import dev.fenceline.queues.Handles;
import dev.fenceline.queues.MarkRing;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Seal;
import dev.fenceline.queues.SlotAllocator;
import dev.fenceline.queues.SlotRing;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One software queue: a ring of slots, each a command or a directive, and three positions in it.
 *
 * <pre>
 *   settled  &lt;=  submitted  &lt;=  tail
 * </pre>
 *
 * <p>The owner raises the tail, or on a shared queue any producer does, through the {@link
 * MultiProducerRing}. Whoever holds the hardware queue's token raises the other two: a slot is
 * submitted once it has gone to the device or been passed over, and settled once it can no longer
 * run or hold the queue. The tail and the settled position are volatile stores, which are the whole
 * happens-before chain from a producer, through the device, to a waiter. A slot is reused once it
 * is {@link QueueProgress#consumed}.
 */
public final class QueueState<C> {
  private static final VarHandle CHILDREN =
      Handles.of(MethodHandles.lookup(), "children", ChildQueues.class);

  public final String name;

  public final Object identity;

  public final QueueSettings settings;
  public final int capacity;
  public final long firstPosition;
  public final Placement placement;
  final @Nullable Custodian<C> custodian;
  public final Parker parker;
  public final ExceptionFactory<?> exceptions;

  /** Completes its executor's futures, and has the relay to that executor's helper threads. */
  public final FutureCompleter futures;

  public final SlotRing<C> slots;

  /** Its tail can lie beyond the seal: read {@link #acceptedTail}. */
  final CommandRing<C> ring;

  /** The same ring, if the queue is shared. */
  public final @Nullable MultiProducerRing<C> sharedRing;

  /** Marks the last slot before each recorded point. A range ends at every mark. */
  final MarkRing marks;

  /** Set once, by the first thread that makes a future of this queue. */
  final AtomicReference<@Nullable Object> futureOrder = new AtomicReference<>();

  /** Null until the first submit. Its thread stores this before it publishes that slot. */
  private volatile @Nullable CommandFutures commandFutures;

  /** Null until a thread opens the first. That pairs with the load as the queue finishes. */
  private volatile @Nullable ChildQueues<C> children;

  public final Seal closing;
  public final Owner owner;
  public final Directives directives = new Directives();
  public final Epochs epochs;

  public final QueueProgress progress;
  public final Sites sites;
  final Faults faults;
  public final Meter meter;

  /**
   * Timestamps that wait for earlier work, and may have left their slots. The token's holder counts
   * them.
   */
  public volatile int unreadStamps;

  /** The first unsettled slot's wait, if that is on the device. The token's holder writes it. */
  public volatile @Nullable Placed deviceWait;

  /** Failed events up to here need not settle to complete. The token's holder raises it. */
  volatile long abandonedThrough;

  /**
   * Whether only the executor's own work may add. The draining thread sets it and then revokes the
   * owner's permit. That pairs with an owner, which grants its permit and then loads this.
   */
  volatile boolean isDraining;

  /** Set by the aborting thread, before it stops any epoch. See {@link UnstartedCommands}. */
  private volatile boolean isCollecting;

  /** Set by that thread once it has the commands, which pairs with the load in onFinished. */
  private volatile boolean isCollected;

  /** The consumer files a failure of this queue, on any thread, and must not block. */
  public QueueState(
      QueueSettings settings,
      Placement placement,
      SlotAllocator allocator,
      @Nullable Custodian<C> custodian,
      Parker parker,
      ExceptionFactory<?> exceptions,
      FutureCompleter futures,
      long firstPosition,
      @Nullable Origin traced,
      BiConsumer<QueueState<?>, Failure> file) {
    this.name = settings.name();
    this.identity = new Identity(name);
    this.settings = settings;
    this.capacity = settings.capacity();
    this.placement = placement;
    this.custodian = custodian;
    this.parker = parker;
    this.exceptions = exceptions;
    this.futures = futures;
    this.firstPosition = firstPosition;
    this.meter =
        new Meter(
            name,
            placement.meter(),
            traced == null ? null : new Track(traced, name, placement.hardwareQueue(), identity),
            settings.is(Mode.RECORDS_LATENCIES)
                ? new LatencyLog(
                    capacity, firstPosition, settings.intervalNanos(), settings.is(Mode.SHARED))
                : null);
    this.progress =
        new QueueProgress(
            firstPosition, settings.is(Mode.TIMED), meter.latencies, placement.meter());
    this.slots = new SlotRing<>(capacity, firstPosition, allocator);
    this.sharedRing = settings.is(Mode.SHARED) ? new MultiProducerRing<>(this) : null;
    this.ring =
        sharedRing != null ? sharedRing : new SingleProducerRing<>(slots, progress.consumed);
    this.closing = new Seal(ring);
    this.owner = new Owner(ring, parker);
    this.marks = new MarkRing(capacity);
    this.epochs = new Epochs(name, owner, firstPosition);
    if (sharedRing != null) {
      sharedRing.onAccepted(epochs.current());
    }
    this.sites = Sites.of(capacity, settings.is(Mode.RECORDS_SITES));
    this.faults = new Faults(this, file);
  }

  /**
   * The owner only, or on a shared queue the token's holder: stores what stands beside an entry's
   * slots.
   */
  void describe(long start, Entry<?> entry) {
    sites.set(start, entry.slots(), entry.site);
    for (int i = 0; meter.latencies != null && i < entry.slots(); i++) {
      meter.latencies.setStart(start + i, entry.startNanos);
    }
    if (entry.directive != null) {
      directives.add(start, entry.directive);
    }
    if (entry.submission != null && !ring.scheduled().settlesInsideRanges()) {
      marks.mark(start);
    }
  }

  CommandFutures commandFutures() {
    if (commandFutures == null) {
      commandFutures = CommandFutures.of(endlessPoint(), futures);
    }
    return requireNonNull(commandFutures);
  }

  /** For its producer, which has called {@link #commandFutures}, before it publishes the slot. */
  void list(Submission<?> submission) {
    requireNonNull(commandFutures).add(submission);
  }

  /** Whether a slot that has been published may hold a {@link Submission}. */
  boolean hasSubmissions() {
    return commandFutures != null;
  }

  /** Any thread: whether it may start no command. See {@link CommandFutures#isFarBehind}. */
  public boolean isFarBehindWithFutures() {
    CommandFutures made = commandFutures;
    return made != null && made.isFarBehind(capacity);
  }

  /** Any thread, once that has been true. Lock-free, and the action must not block. */
  void whenNotFarBehindWithFutures(Runnable action) {
    requireNonNull(commandFutures).whenNotFarBehind(capacity, action);
  }

  /**
   * The token's holder only. Returns the end of the slots that can be submitted, which on a shared
   * queue may be short of the accepted tail.
   */
  long fetchTail() {
    return ring.fetch(acceptedTail());
  }

  /** The tail is read first: if the seal is then open, that tail is within any later limit. */
  public long acceptedTail() {
    long seen = ring.tail;
    return Math.min(seen, closing.limit());
  }

  /**
   * Any thread: false while a shared queue's producer has yet to fill a slot that it has claimed.
   */
  public boolean isFilled() {
    return sharedRing == null || sharedRing.isFilledUpTo(acceptedTail());
  }

  /**
   * The epoch of the last slot that was accepted. It may be an earlier one until {@link #isFilled}.
   */
  public Epoch newestEpoch() {
    return sharedRing == null ? epochAt(acceptedTail() - 1) : sharedRing.newestEpoch();
  }

  /**
   * Whether the first unsettled slot has been given up, so that all behind it may wait for good.
   */
  public boolean isStuck() {
    return epochAt(progress.settled.get()).isAbandoned();
  }

  /** Any thread: the epoch of an unsettled slot. A shared queue must have unpacked it. */
  Epoch epochAt(long position) {
    return epochs.oldest().at(position).epoch;
  }

  /** The tail, for the executor's own use. No range need end there, and a reset does not count. */
  public QueuePoint tailPoint() {
    return new QueuePoint(this, acceptedTail(), newestEpoch(), null);
  }

  /** For a closed queue: the tail point, once every accepted slot has shown its epoch. */
  public QueuePoint endPoint() {
    while (!isFilled()) {
      Awaiter.pause(parker, this);
    }
    return tailPoint();
  }

  /** Notes that the current thread is being told of a failure, which may be its epoch's. */
  void markTold(Epoch epoch, Failure failure) {
    if (sharedRing != null) {
      sharedRing.lastAdds.markTold(failure);
      return;
    }
    Failure ofEpoch = epoch.failure();
    if (owner.isCurrentThread() && ofEpoch != null && ofEpoch.fault() == failure.fault()) {
      epoch.markSeenByOwner();
    }
  }

  /**
   * The token's holder only, once the first unsettled slot has failed and may never end: completes
   * the failed events, though they have not settled. Work added since a reset is stuck behind that
   * slot, and fails with it.
   */
  void abandon(Failure cause) {
    EpochLink link = epochs.oldest().at(progress.settled.get());
    boolean isNews = link.epoch.tryAbandon();
    long tail = fetchTail(); // After the flag: a producer raises the tail and then loads that.
    while (link.end() < tail) {
      long start = link.end();
      link = link.at(start);
      if (link.epoch.tryOverrule(cause.movedTo(start))) {
        link.epoch.tryAbandon();
      }
    }
    isNews |= tail > abandonedThrough;
    abandonedThrough = tail;
    if (isNews) {
      progress.review();
      ring.scheduled().reviewWaiters();
    }
  }

  /** The accepted slots that the totals do not count as finished, or a few less. */
  public long uncountedSlots() {
    long tail = acceptedTail();
    return Math.max(0, tail - progress.settling.get());
  }

  public Epoch latestEpoch() {
    return epochs.latest().epoch;
  }

  public void beginDraining() {
    isDraining = true;
    ring.revokePermit();
    RoomFutures made = owner.roomFuturesIfAny();
    if (made != null) {
      made.streams.joinAnyDrain();
    }
  }

  /**
   * Whether a stream may still add to this queue. A subscriber makes the {@link RoomFutures} before
   * it counts itself, so a queue without them has no stream.
   */
  public boolean hasAnOpenStream() {
    RoomFutures made = owner.roomFuturesIfAny();
    return made != null && made.streams.isAnyOpen();
  }

  /** The executor's own work always passes. A closed queue has a refusal of its own. */
  void requireNotDraining() {
    if (isDraining && closing.isOpen() && !futures.isCalledFromInside()) {
      throw new IllegalStateException(
          this + " is draining, and takes work only from its executor's own: use another executor");
    }
  }

  public RoomFutures roomFutures() {
    return owner.roomFuturesOf(this);
  }

  /** What a call that adds throws because the queue is closed, or null if it is open. */
  public @Nullable RuntimeException refusalIfClosed() {
    if (closing.isOpen()) {
      return null;
    }
    ring.revokePermit(); // The closing thread may not have got that far, and this is about to tell.
    Failure termination = termination();
    return termination != null && termination.fault().isLoss()
        ? termination.collect(name, exceptions)
        : new IllegalStateException(this + " is closed: open another queue for more work");
  }

  /** An epoch's failure for a future, which collects it, or null. */
  public @Nullable FutureFailure futureFailureOf(Epoch epoch) {
    Failure failure = epoch.failure();
    return failure == null ? null : FutureFailure.of(collect(failure), failure);
  }

  /** Makes the exception that tells a user of one of this queue's failures. */
  public RuntimeException collect(Failure failure) {
    ring.revokePermit(); // The failing thread may not have got that far, and this is about to tell.
    return failure.collect(name, exceptions);
  }

  /** Whether a cancel of that epoch, or an abort, has this cause. Allocates nothing. */
  public boolean isStoppedDeliberatelyBy(Epoch epoch, @Nullable Throwable cause) {
    Failure stop = epoch.failure();
    return isDeliberateWith(cause, stop == null ? null : stop.fault())
        || isDeliberateWith(cause, progress.termination());
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isDeliberateWith(@Nullable Throwable cause, @Nullable Fault fault) {
    return fault != null && fault.isDeliberate() && fault.cause() == cause;
  }

  /** A point that is never reached, which every callback of this queue holds up. */
  public QueuePoint endlessPoint() {
    return new QueuePoint(this, Long.MAX_VALUE, null, null);
  }

  /** Whether the queue is closed, or the epoch that its owner writes to has failed. */
  boolean isDisturbed() {
    return !closing.isOpen() || epochs.current().hasFailed();
  }

  /** The abort or loss that ended this queue, at its first unsettled position, or null. */
  @Nullable Failure termination() {
    Fault fault = progress.termination();
    return fault == null ? null : Failure.at(name, progress.terminatedAt(), fault);
  }

  /** Whether a directive has been added that the dispatcher, at this position, has not passed. */
  boolean hasDirectiveFrom(long position) {
    return sharedRing == null ? directives.hasPending() : sharedRing.hasDirectiveFrom(position);
  }

  /** Whether a synchronize would throw. */
  boolean hasFailure() {
    FailureCount failureCount = faults.openFailureCount();
    return epochs.latest().epoch.hasFailed()
        || (failureCount != null && failureCount.firstBefore(Long.MAX_VALUE) != null);
  }

  /** The slots before this have gone to the device, or have been passed over. */
  public long submitted() {
    return ring.scheduled().submitted();
  }

  public QueueControl<C> control() {
    return ring.scheduled().control;
  }

  public boolean hasWorkOnDevice() {
    return submitted() > progress.settled.get()
        || childQueues().stream().anyMatch(ChildQueue::isBusy);
  }

  /** Any thread. */
  public ChildQueues<C> children() {
    if (children == null) {
      CHILDREN.compareAndSet(this, (ChildQueues<?>) null, new ChildQueues<>(this));
    }
    return requireNonNull(children);
  }

  /** Any thread. It allocates nothing for a queue that has none. */
  List<ChildQueue<C>> childQueues() {
    ChildQueues<C> seen = children;
    return seen == null ? List.of() : seen.list();
  }

  /** Whether each of its commands ends before the next begins. */
  public boolean isInOrder() {
    return ring.scheduled().dispatcher.context.traits().contains(Trait.IN_ORDER);
  }

  /** Whether the queue is closed and nothing of it can still run. */
  public boolean isFinished() {
    return progress.settled.get() >= closing.limit();
  }

  /** Empties the slots of commands that will not run, unless an abort is about to return them. */
  void discard(long start, long end) {
    if (!isCollecting) {
      empty(start, end);
    }
    progress.countSkipped(end - start);
    if (meter.latencies != null) {
      meter.latencies.forget(start, end);
    }
    if (meter.track != null) {
      meter.track.skipped(start, (int) (end - start));
    }
  }

  /**
   * The token's holder only, once the queue has finished: lets go of all that has an element for
   * each slot, which the queue's events would otherwise keep. An abort does that itself, once it
   * has the commands.
   */
  void onFinished() {
    if (!isCollecting || isCollected) {
      releaseRings();
    }
    if (children != null) {
      childQueues().forEach(ChildQueue::close);
    }
  }

  void endCollecting() {
    isCollected = true;
    if (isFinished()) {
      releaseRings();
    }
  }

  private void releaseRings() {
    ring.release();
    marks.release();
    sites.release();
    if (meter.latencies != null) {
      meter.latencies.release();
    }
  }

  void beginCollecting() {
    isCollecting = true;
  }

  @SuppressWarnings("unchecked") // A submission has a command of the ring's type.
  private void empty(long start, long end) {
    for (long position = start; position < end; position++) {
      C command = slots.take(position);
      if (command instanceof Submission<?> submission) {
        submission.onSkipped();
        command = (C) submission.takeCommand();
      }
      if (custodian != null && command != null) {
        custodian.drop(command);
      }
    }
  }

  @Override
  public String toString() {
    return identity.toString();
  }
}
