package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.queues.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * How far the dispatcher has got with one queue. In each turn it walks the queue's slots: it passes
 * over waits that are met, steps that are due and commands that are skipped, and stops at a range
 * of commands. A subclass gives that range to its kind of device. For the token's holder only,
 * unless stated.
 *
 * <p>It works towards a <em>horizon</em>, a tail that it has read, and reads the next only on
 * reaching it. A range also ends at each directive, each epoch and each recorded point, so that no
 * event has to wait for a command that it does not cover.
 */
abstract class ScheduledQueue<C> extends RunQueue.Node {
  private static final StopReason[] STOPS = StopReason.values();
  private static final VarHandle LOANS = Handles.of(MethodHandles.lookup(), "loans", Loans.class);

  final QueueControl<C> control;
  final QueueState<C> state;
  final CommandRing<C> ring;
  final Dispatcher<C> dispatcher;
  final Scheduler<C> scheduler;
  final int maxInFlight;

  /** Its own priority, by which its claims rank. */
  final boolean isOpenedHigh;

  /** The priority that it runs at, which may be lent. Only {@link Scheduler#visit} changes it. */
  boolean high;

  /** Set by the first lender, before its alert: see {@link PriorityLender}. */
  private volatile @Nullable Loans loans;

  /** The slots before this have gone to the device, or have been passed over. */
  long position;

  /** The epoch of the slot at that position, or of the one before it. */
  EpochLink link;

  /** The claims that the horizon must respect: see {@link Claims}. */
  long claimCount;

  /** An ordinal, since the collector would rescan this object after each store of a reference. */
  private byte lastStop;

  /**
   * Any thread may read it. Its store precedes the search for marks, and pairs with a recorder that
   * marks and then reads it.
   */
  volatile long horizon;

  // Its place in the scheduler.
  boolean isWatched;

  boolean isUrgent;
  boolean hasHadATurn;

  BlockedQueues.@Nullable Entry<C> blocked;

  // Most queues never need these three, so each is made at its first use.
  private @Nullable PriorityLender lender;
  private @Nullable QueueClaims<C> claims;
  private @Nullable Watch watch;

  /** The end of its last pause for its futures' continuations, if it has made one. */
  private @Nullable Leaf endOfPause;

  private int lastFetched;

  /** The last point whose settling ran out of heap. */
  private long unfinishedSettling = -1;

  ScheduledQueue(QueueControl<C> control, Dispatcher<C> dispatcher) {
    this.control = control;
    this.state = control.state;
    this.ring = state.ring;
    this.dispatcher = dispatcher;
    this.scheduler = dispatcher.scheduler;
    this.isOpenedHigh = state.settings.is(Mode.HIGH_PRIORITY);
    this.high = isOpenedHigh;
    this.maxInFlight = state.settings.maxInFlight();
    this.link = state.epochs.oldest();
    this.position = state.firstPosition;
    this.horizon = position;
    setLastStop(StopReason.CAUGHT_UP);
  }

  /** Any thread: the position, as of the last turn that has ended. */
  abstract long submitted();

  /** Any thread, after a change that may complete events which have not settled. */
  void reviewWaiters() {}

  /** Any thread: whether a range can settle in part, as its commands end. */
  abstract boolean settlesInsideRanges();

  /** Takes one turn. One that may not submit never calls the device. */
  abstract StopReason takeTurn(boolean maySubmit);

  /** Settles the ranges that are over, which some are before the device returns them. */
  abstract void retire();

  /** Gives the device the commands up to a limit, or else a timestamp. Null means that it did. */
  abstract @Nullable StopReason send(long limit, @Nullable TimestampSlot timestamp);

  /** Deals with an unmet wait for a queue's event. Null means that it went to the device. */
  abstract @Nullable StopReason routeWait(Wait wait, QueuePoint source, boolean maySubmit);

  /** Moves past slots that need no device. They settle as soon as all before them have. */
  abstract void passOver(long end);

  /** The slots before this can no longer be overtaken. */
  long committed() {
    return position;
  }

  /** The claims that its next range must respect. */
  long claimCountOfNextRange() {
    return claimCount;
  }

  /**
   * Whether it has at least this many slots that may still be overtaken. The tail is in its
   * producer's cache, so this reads it only if the horizon does not tell.
   */
  final boolean hasBacklogOf(int slots) {
    long end = committed() + slots;
    return horizon >= end || state.acceptedTail() >= end;
  }

  /** Why its last turn ended. */
  final StopReason lastStop() {
    return STOPS[lastStop];
  }

  @SuppressWarnings("EnumOrdinal") // It never leaves this object.
  final void setLastStop(StopReason stop) {
    lastStop = (byte) stop.ordinal();
  }

  /** How many slots the last horizon brought. */
  final int lastFetched() {
    return lastFetched;
  }

  final QueueClaims<C> claims() {
    if (claims == null) {
      claims = new QueueClaims<>(this, scheduler.claims);
    }
    return claims;
  }

  final void updateClaims(boolean moved) {
    if (claims != null) {
      claims.afterTurn(moved);
    }
  }

  /**
   * What holds the queue at a wait, a callback or a pause, or null, also if that is settling now.
   */
  final @Nullable Leaf heldBy() {
    if (lastStop() == StopReason.BEHIND_FUTURES) {
      return requireNonNull(endOfPause).isSettling() ? null : endOfPause;
    }
    if (lastStop() != StopReason.HELD) {
      return null;
    }
    Directive first = state.directives.first();
    Leaf obstacle = first.obstacle(link.epoch, position, leaf -> !leaf.isSettling());
    if (obstacle != null || !state.settings.is(Mode.TIMED)) {
      return obstacle;
    }
    // A signal waits for the queue's earlier outputs, and those may be due at any time.
    QueuePoint earlier = new QueuePoint(state, position, null, null);
    return first instanceof HostStep && !earlier.isSettling() ? earlier : null;
  }

  /** Returns false if a slot was added meanwhile, whose producer may not have announced it. */
  final boolean tryStopWatching() {
    if (isWatched) {
      isWatched = false;
      ring.stopWatching();
    }
    return state.fetchTail() == position;
  }

  /**
   * For a finished queue: makes sure that it is never announced again. Returns false if it is among
   * the arrivals, so that the token's next holder lists it for another turn.
   */
  final boolean tryWatchForGood() {
    isWatched = isWatched || ring.tryStartWatching();
    return isWatched;
  }

  /** Walks up to the horizon, and then perhaps to one more. */
  final StopReason advance(boolean maySubmit) {
    if (watch != null) {
      watch.stop();
    }
    // Its claims may ask what holds it, as this turn takes in others.
    setLastStop(StopReason.CAUGHT_UP);
    StopReason stop = advanceToHorizon(maySubmit);
    if (stop == StopReason.CAUGHT_UP && wantsNextHorizon() && readHorizon()) {
      stop = advanceToHorizon(maySubmit);
    }
    if (high || lender != null) {
      updateLoans(stop);
    }
    return stop;
  }

  /** Whether the first slot that can still be overtaken has high priority. */
  final boolean deservesHigh() {
    return isOpenedHigh || (loans != null && committed() < loanEnd());
  }

  /** Any thread. Null if it has no use for them. */
  final @Nullable Loans openLoans() {
    if (loans == null && !isOpenedHigh) {
      LOANS.compareAndSet(this, (Loans) null, new Loans(control::alert));
    }
    return loans;
  }

  final void readLoans() {
    Loans lent = loans;
    if (lent != null) {
      lent.read();
    }
  }

  private long loanEnd() {
    Loans lent = loans;
    return lent == null ? Loans.NONE : lent.end();
  }

  boolean wantsNextHorizon() {
    return true;
  }

  /** For a turn that ended at a directive which may hold for good. */
  final void reportSkippedSteps() {
    state.directives.reportSkipped(link, state.fetchTail());
  }

  /** Holds the queue until the wait's source changes. */
  final StopReason holdAt(Wait wait) {
    WaitWatch.start(watch(), state, wait, link.epoch, position);
    return StopReason.HELD;
  }

  final Watch watch() {
    if (watch == null) {
      watch = new Watch(control::alert);
    }
    return watch;
  }

  /** The end of a range that starts at the position, and may go up to a limit. */
  final long endOfRange(long limit) {
    return Math.min(limit, state.marks.firstMarked(position, limit) + 1);
  }

  /** The most commands that one range may have, for the watchdog's sake. */
  final int largestRange() {
    PendingBatches watched = dispatcher.pendingBatches();
    return watched == null ? Integer.MAX_VALUE : watched.largestBatch();
  }

  void moveTo(long end) {
    state.marks.erase(end - 1);
    position = end;
  }

  /** Makes the outcome of the slots before a point final, and then lets their waiters see it. */
  final void settle(long point) {
    try {
      state.epochs.commit(point);
      state.progress.settle(point);
    } catch (OutOfMemoryError full) {
      unfinishedSettling = point;
      throw full;
    }
    // A claim that stays posted would keep its queue reachable. The load of the posted claims
    // pairs with the push in QueueControl.claim.
    scheduler.claims.takeIn();
  }

  /** A full heap loses the device. Work that had ended must still settle, or its buffers leak. */
  final void finishSettling() {
    if (unfinishedSettling > state.progress.settled.get()) {
      settle(unfinishedSettling);
    }
  }

  private void updateLoans(StopReason stop) {
    if (stop == StopReason.HELD
        && (isOpenedHigh || position < loanEnd())
        && !link.epoch.skips(position)
        && state.directives.first() instanceof Wait wait) {
      if (lender == null) {
        lender = new PriorityLender(control::alert, Runnable::run);
      }
      lender.lendTo(wait.source());
    } else if (lender != null) {
      lender.withdraw();
    }
  }

  private boolean readHorizon() {
    long tail = state.fetchTail();
    if (tail == position) {
      return false;
    }
    lastFetched = (int) (tail - position);
    horizon = tail;
    claimCount = scheduler.claims.takeIn(); // Only after the tail: G4 rests on this order.
    return true;
  }

  private StopReason advanceToHorizon(boolean maySubmit) {
    while (position < horizon) {
      if (link.end() <= position) {
        link = link.at(position);
      }
      long directive = state.directives.firstPosition();
      StopReason stop =
          directive == position
              ? meetDirective(maySubmit)
              : meetCommands(Math.min(horizon, Math.min(directive, link.end())), maySubmit);
      if (stop != null) {
        return stop;
      }
    }
    return StopReason.CAUGHT_UP;
  }

  private @Nullable StopReason meetCommands(long limit, boolean maySubmit) {
    if (!link.epoch.skips(position)) {
      if (state.isFarBehindWithFutures()) {
        return pause();
      }
      // What lies behind a loan waits for a turn at its own priority.
      long end = high && !isOpenedHigh ? Math.min(limit, loanEnd()) : limit;
      return maySubmit && position < end ? send(end, null) : StopReason.NEEDS_DEVICE;
    }
    long end = endOfRange(limit);
    state.discard(position, end);
    passOver(end);
    return null;
  }

  /** Starts no more commands until the helpers have completed some of the queue's futures. */
  private StopReason pause() {
    if (endOfPause == null || endOfPause.isSettling()) {
      Line caughtUp = Line.ofWork("the continuations of earlier futures", state.parker);
      state.whenNotFarBehindWithFutures(() -> caughtUp.signal(1));
      endOfPause = caughtUp.at(1);
    }
    watch().start(endOfPause::whenSettled);
    return StopReason.BEHIND_FUTURES;
  }

  private @Nullable StopReason meetDirective(boolean maySubmit) {
    Directive directive = state.directives.first();
    if (directive instanceof TimestampSlot timestamp) {
      return meetTimestamp(timestamp, maySubmit);
    }
    if (state.meter.track != null && !state.meter.track.hasMet(position)) {
      state.meter.track.met(position, directive.note());
    }
    return directive instanceof Wait wait
        ? meetWait(wait, maySubmit)
        : meetStep((HostStep) directive);
  }

  /**
   * A device that is not in order cannot tell when a queue's earlier work has ended, so the host
   * does.
   */
  private @Nullable StopReason meetTimestamp(TimestampSlot timestamp, boolean maySubmit) {
    if (link.epoch.skips(position)) {
      passDirective();
      return null;
    }
    if (dispatcher.context.traits().contains(Trait.IN_ORDER)) {
      StopReason stop = maySubmit ? send(position + 1, timestamp) : StopReason.NEEDS_DEVICE;
      if (stop == null) {
        state.directives.removeFirst();
      }
      return stop;
    }
    HostTimestamp.schedule(timestamp, state, position, dispatcher.context);
    state.directives.removeFirst();
    passOver(position + 1);
    return null;
  }

  /** A step that is not due yet is looked at again as the ranges before it come back. */
  private @Nullable StopReason meetStep(HostStep step) {
    Leaf end = step.obstacle(link.epoch, position, leaf -> true);
    if (step.tryPass(link.epoch, position, state.progress.settled.get() == position)) {
      passDirective();
      return null;
    }
    if (end != null) {
      watch().start(end::whenSettled);
    }
    return StopReason.HELD;
  }

  private @Nullable StopReason meetWait(Wait wait, boolean maySubmit) {
    Epoch epoch = link.epoch;
    if (wait.tryPass(state.epochs, epoch, position)) {
      state.faults.adopt(epoch, position);
      passDirective();
      return null;
    }
    return wait.source() instanceof QueuePoint source
            && !epoch.skips(position)
            && !source.isComplete()
        ? routeWait(wait, source, maySubmit)
        : holdAt(wait);
  }

  private void passDirective() {
    if (state.meter.track != null) {
      state.meter.track.passed(position);
    }
    state.directives.removeFirst();
    passOver(position + 1);
  }
}
