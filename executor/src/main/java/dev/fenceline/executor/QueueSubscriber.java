package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Epoch;
import dev.fenceline.executor.core.LastAdds;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.RoomFutures;
import dev.fenceline.executor.core.StreamPace;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.FutureFailure;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.SerialTask;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.failure.Causes;
import dev.fenceline.executor.failure.Log;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds the items of one stream to a queue, in order, from {@link SoftwareQueue#asSubscriber}. It
 * asks for no more than fits, and never blocks unless the queue is {@link
 * QueueBuilder#synchronous}. The publisher may change threads.
 *
 * <p>The end of the stream leaves the queue open. If the queue fails or is closed, or the device
 * refuses an item, the subscription is cancelled and later items are dropped. {@link #completion}
 * tells of all that, and an error that reaches no such future is logged.
 *
 * <p>A {@link WorkExecutor#drain drain} counts the stream as accepted work, and lets it run. An
 * item may have to wait here for its place in the queue, so only {@link #completion} is sure to
 * cover it.
 *
 * @param <C> the device's command type
 */
public final class QueueSubscriber<C> implements Flow.Subscriber<C> {
  /*
   * An item goes straight into the queue. It goes to the backlog only if another producer has taken
   * its room, or a drain finds the queue too slow for it, and later items then follow it there. All
   * else happens in step(), which one thread at a time runs: it empties the backlog, asks for more,
   * and ends the stream. An item leaves the backlog only after the queue has been handed over, so
   * an owned queue never has two threads adding to it.
   *
   * A publisher may deliver or block inside request() for as long as it likes, and the backlog must
   * move meanwhile. So a step only notes the demand. One thread at a time then calls the
   * subscription, after it has left the step.
   *
   * The stream counts as open from when this is made until its end is arranged, and a drain waits
   * for that. So every item is added as the executor's own work, whichever thread brings it.
   */

  /**
   * Only a decorator that blocks can make a step last this long, unless the queue is synchronous.
   */
  private static final long LONGEST_STEP_NANOS = 5_000_000_000L;

  private final SoftwareQueue<C> queue;
  private final QueueState<C> state;
  private final RoomFutures room;
  private final StreamPace pace;
  private final String name;
  private final SerialTask steps;

  /** The one that takes the items. A reset must not hide its failure, which has left a gap. */
  private final Epoch epoch;

  /** Signalled once the outcome is known. */
  private final Line end;

  /** The publisher adds to it, and the stepping thread removes. */
  private final Queue<C> backlog = new ConcurrentLinkedQueue<>();

  /**
   * Items that were asked for and have not come. The publisher lowers it after it has put an item
   * into the queue or the backlog.
   */
  private final AtomicLong pending = new AtomicLong();

  /** The part of those that the publisher has yet to be told of. A step raises it. */
  private final AtomicLong unrequested = new AtomicLong();

  /** The futures of {@link #completion} that are not done. Whoever changes it asks for a step. */
  private final AtomicInteger observers = new AtomicInteger();

  /** Set by a thread that asks for such a future, before it asks for a step. */
  private volatile boolean wasObserved;

  // The publisher writes these, before it asks for a step.
  private final AtomicReference<Flow.@Nullable Subscription> subscription = new AtomicReference<>();
  private volatile @Nullable Throwable publishersError;
  private volatile boolean hasStreamEnded;

  /** Written by the thread that is refused, before it asks for a step. */
  private volatile @Nullable RuntimeException refusal;

  // The thread that calls the subscription writes these, the first before it asks for a step.
  private volatile @Nullable Throwable thrownByRequest;
  private boolean isCancelled;

  /** The thread that is inside {@code request}. It writes this, and looks only for itself here. */
  private @Nullable Thread requesting;

  /** Set by the thread that gives the error to a future or to the log. */
  private volatile boolean isErrorKnown;

  // The stepping thread writes these. The signal of the end publishes the last three.
  private @Nullable Line awaitedRoom;
  private @Nullable Line awaitedRefusal;
  private @Nullable Throwable thrownByAStep;
  private boolean isEndArranged;
  private boolean isRequestsErrorTaken;
  private boolean isPublishersErrorTaken;
  private volatile boolean isFinished;
  private @Nullable QueuePoint lastWork;
  private @Nullable Throwable error;
  private boolean hadEpochFailed;

  QueueSubscriber(SoftwareQueue<C> queue) {
    this.queue = queue;
    this.state = queue.control().state;
    this.epoch = state.latestEpoch();
    this.room = state.roomFutures();
    this.pace = new StreamPace(state);
    Runnable calls = new SerialTask(state.futures, this::callSubscription, () -> {});
    this.steps = new SerialTask(state.futures, this::stepOrCleanUp, calls);
    this.name = "the stream into " + state;
    this.end = Line.behind(name, state.endlessPoint(), state.parker);
    room.streams.open();
  }

  /**
   * Returns a future that completes once the stream has ended and its commands have run. It fails
   * with the queue's failure or refusal, or else with the publisher's error. It keeps the rules of
   * {@link Event#toCompletableFuture}.
   *
   * @return a new future
   */
  public CompletableFuture<@Nullable Void> completion() {
    StackSpace.require();
    CompletableFuture<@Nullable Void> future = state.futures.futureOf(end, this::outcome);
    wasObserved = true;
    observers.incrementAndGet();
    FutureCompleter.runAfter(
        future,
        () -> {
          observers.decrementAndGet();
          steps.run();
        });
    steps.run();
    return future;
  }

  @Override
  public void onSubscribe(Flow.Subscription offered) {
    if (subscription.compareAndSet(null, requireNonNull(offered, "subscription is null"))) {
      steps.run();
    } else {
      offered.cancel();
    }
  }

  @Override
  public void onNext(C item) {
    requireNonNull(item, "item is null");
    if (refusal != null || isFinished) {
      return;
    }
    boolean isAdded = backlog.isEmpty() && (pace.mayAdd() || isFromOwnWork()) && tryAdd(item);
    if (!isAdded) {
      room.streams.holdItem();
      backlog.add(item);
    }
    if (pending.decrementAndGet() <= 0 || !isAdded || pace.needsAWait()) {
      steps.run();
    }
  }

  @Override
  public void onError(Throwable thrown) {
    publishersError = requireNonNull(thrown, "thrown is null");
    onComplete();
  }

  @Override
  public void onComplete() {
    hasStreamEnded = true;
    steps.run();
    if (!state.settings.is(Mode.SYNCHRONOUS)) { // Its steps wait for commands, perhaps this one.
      awaitItemsThatFit();
    }
  }

  @Override
  public String toString() {
    return "QueueSubscriber[" + state + "]";
  }

  /**
   * The publisher may close the queue as soon as the stream has ended, and another thread may be in
   * the middle of adding its last items.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  private void awaitItemsThatFit() {
    long start = System.nanoTime();
    while (!backlog.isEmpty()
        && !steps.isIdle()
        && System.nanoTime() - start < LONGEST_STEP_NANOS) {
      Thread.yield();
    }
  }

  /**
   * The executor's own work is not paced. An item that comes during this subscriber's own call of
   * {@code request} may have been made by anybody.
   */
  private boolean isFromOwnWork() {
    return requesting != Thread.currentThread() && state.futures.isCalledFromInside();
  }

  /** The item is the stream's, so this thread neither keeps the queue nor is owed its failure. */
  private boolean tryAdd(C item) {
    LastAdds lastAdds = state.sharedRing == null ? null : state.sharedRing.lastAdds;
    boolean hasOwnWork = lastAdds != null && lastAdds.ofCurrentThread().isIn(epoch);
    try {
      boolean isAdded =
          epoch.failure() == null && state.futures.callInside(() -> queue.tryEnqueue(item));
      if (isAdded && lastAdds != null && !hasOwnWork) {
        lastAdds.forget();
      }
      return isAdded;
    } catch (RuntimeException refused) {
      refusal = refused;
      return false;
    } finally {
      if (state.owner.isCurrentThread()) {
        queue.handOver();
      }
    }
  }

  private void stepOrCleanUp() {
    try {
      if (!isFinished && thrownByAStep == null) {
        step();
      }
    } catch (RuntimeException | Error thrown) { // The heap is full, or no thread could start.
      thrownByAStep = thrown;
    }
    if (!isFinished && thrownByAStep != null) {
      finish(thrownByAStep);
    }
    if (isFinished) {
      cleanUp();
    }
  }

  private void step() {
    boolean isOpen = state.closing.isOpen(); // First, since a close may follow the stream's end.
    boolean isLast = hasStreamEnded; // Before the backlog, which then has all the items.
    if (awaitedRoom != null && !isPending(awaitedRoom)) {
      awaitedRoom = null;
      pace.endWait(System.nanoTime());
    }
    emptyBacklog(isLast);
    Throwable ofPublisher = publishersError;
    Throwable ofRequest = thrownByRequest;
    if (ofRequest != null) {
      Stream.ofNullable(refusal).forEach(ofRequest::addSuppressed);
      finish(ofRequest);
      isRequestsErrorTaken = true;
    } else if (epoch.failure() != null || (isLast && backlog.isEmpty())) {
      finish(ofPublisher != null ? ofPublisher : refusal);
      isPublishersErrorTaken = ofPublisher != null;
    } else if (refusal != null || !isOpen) {
      Throwable cause = requireNonNull(refusal != null ? refusal : state.refusalIfClosed());
      Stream.ofNullable(ofPublisher).forEach(cause::addSuppressed);
      finish(cause);
      isPublishersErrorTaken = ofPublisher != null;
    } else if (!isLast && pace.isTimeUp(!backlog.isEmpty() || pending.get() <= 0)) {
      finish(
          new IllegalStateException(
              name + " had not ended in time for a drain: end it first, or raise the timeout"));
    } else {
      // Only a future needs to learn of a refusal before the next item. The wait keeps the queue.
      if (wasObserved && !isPending(awaitedRefusal)) {
        awaitedRefusal = room.runAtRefusal(steps);
      }
      askForMore();
    }
  }

  /** The items of a stream that has ended are all accepted work, so a drain does not pace them. */
  private void emptyBacklog(boolean isLast) {
    while (refusal == null
        && !backlog.isEmpty()
        && (isLast || pace.mayAdd())
        && tryAdd(backlog.element())) {
      backlog.remove();
      room.streams.releaseItem();
    }
  }

  /**
   * Asks for what fits, and waits for a free slot if it needs one. In a drain it also waits
   * whenever the queue is busy, which measures the queue.
   */
  private void askForMore() {
    // This is read first, so that the counts below include every item that has come.
    boolean hasAllCome = subscription.get() != null && pending.get() <= 0;
    int held = room.streams.heldItems();
    int free = room.freeSlots();
    int usable = hasAllCome ? free - pace.slotsNotToAskFor() : 0;
    // The items that other streams hold must not starve this one.
    int more = Math.max(usable - held, usable > 0 && backlog.isEmpty() ? 1 : 0);
    if (more > 0) {
      pending.addAndGet(more);
      unrequested.addAndGet(more);
    }
    if (pace.isDraining() && free < state.capacity) {
      awaitRoom(free + 1);
    } else if (!backlog.isEmpty() || (hasAllCome && more == 0)) {
      awaitRoom(1);
    }
  }

  private void awaitRoom(int slots) {
    if (awaitedRoom == null) {
      pace.beginWait(System.nanoTime());
      awaitedRoom = room.runAtRoom(slots, steps);
    }
  }

  private static boolean isPending(@Nullable Line awaited) {
    return awaited != null && awaited.value() == 0;
  }

  private void finish(@Nullable Throwable cause) {
    lastWork = queue.control().record();
    error = cause;
    hadEpochFailed = epoch.failure() != null; // After the record, which a reset may precede.
    isFinished = true;
  }

  private void arrangeEnd() {
    QueuePoint last = requireNonNull(lastWork);
    end.moveBehind(last);
    last.whenComplete(() -> end.signal(1));
    Stream.of(awaitedRoom, awaitedRefusal).filter(Objects::nonNull).forEach(line -> line.signal(1));
    if (error != null || hadEpochFailed) {
      room.streams.noteCutShort();
    }
    room.streams.close();
    isEndArranged = true;
  }

  /** Follows each step once the stream is finished. A command's failure has its executor's log. */
  private void cleanUp() {
    if (!isEndArranged) {
      arrangeEnd();
    }
    while (backlog.poll() != null) {
      room.streams.noteCutShort();
      room.streams.releaseItem();
    }
    if (error != null && observers.get() == 0 && !isErrorKnown) {
      Log.warn(name + " has ended with an error", error);
      isErrorKnown = true;
    }
    Throwable late = isPublishersErrorTaken ? null : publishersError;
    if (late != null) {
      Log.warn(name + " had ended already when its publisher failed", late);
      isPublishersErrorTaken = true;
    }
    if (thrownByRequest != null && !isRequestsErrorTaken) {
      Log.warn(name + " had ended already when its subscription threw", thrownByRequest);
      isRequestsErrorTaken = true;
    }
  }

  private void callSubscription() {
    Flow.Subscription upstream = subscription.get();
    if (upstream == null || hasStreamEnded || isCancelled) {
      return;
    }
    if (isFinished) {
      cancel(upstream);
    } else if (thrownByRequest == null && unrequested.get() > 0) {
      request(upstream, unrequested.getAndSet(0));
    }
  }

  private void request(Flow.Subscription upstream, long items) {
    try {
      requesting = Thread.currentThread();
      upstream.request(items);
    } catch (RuntimeException | Error thrown) {
      thrownByRequest = thrown;
      steps.run();
    } finally {
      requesting = null;
    }
  }

  private void cancel(Flow.Subscription upstream) {
    isCancelled = true;
    try {
      upstream.cancel();
    } catch (RuntimeException | Error thrown) {
      Log.warn(name + " has a publisher that threw as it was cancelled", thrown);
    }
  }

  /** For a future that is about to complete. */
  private @Nullable FutureFailure outcome() {
    isErrorKnown = true;
    QueuePoint last = requireNonNull(lastWork);
    FutureFailure failure = FutureFailure.ofPoint(Event.failureOf(last), last);
    if (failure == null && hadEpochFailed) {
      failure = state.futureFailureOf(epoch);
    }
    if (error == null) {
      return failure;
    }
    if (failure == null) {
      return new FutureFailure(Causes.wrap(error), /* needsLog= */ true);
    }
    failure.exception().addSuppressed(error);
    boolean isOnlyACancel =
        state.isStoppedDeliberatelyBy(epoch, error.getCause()) && error.getSuppressed().length == 0;
    return new FutureFailure(failure.exception(), failure.needsLog() || !isOnlyACancel);
  }
}
