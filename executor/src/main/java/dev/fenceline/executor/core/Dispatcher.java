package dev.fenceline.executor.core;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.core.ScheduledQueue.Ticket;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.Inbox;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.MpscStack;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives the queues of one scheduler their turns. It keeps lists of only those that can use a turn,
 * so an idle queue, a held one, one that is out of credit and one that is behind a claim cost
 * nothing. Other threads post to its lock-free lists; all the methods are for the token's holder.
 */
final class Dispatcher<C> {
  // How long to leave a producer alone after catching up with it: see linger().
  private static final long SHORTEST_LINGER_NANOS = 2_000;
  private static final long LONGEST_LINGER_NANOS = 16_000;
  private static final long LINGER_NANOS_A_COMMAND = 125;

  /** At 8 ns a command, a producer fills half of its queue in this time for each slot. */
  private static final long LINGER_NANOS_A_SLOT = 4;

  final Inbox<Ticket<C>> arrivals = new Inbox<>();
  final MpscStack<Ticket<C>> alerts = new MpscStack<>();
  final Claims<C> claims = new Claims<>();
  final Returns<C> returns;
  final PriorityQuota quota;
  final TimeSlicer<C> slicer;

  private final IntrusiveList<Ticket<C>> alerted = new IntrusiveList<>();

  /**
   * Keeps the queues with work or a failure reachable, since the executor lists its queues weakly.
   */
  private final IntrusiveList<Ticket<C>> retained = new IntrusiveList<>();

  private final RunQueue<C> high = new RunQueue<>();
  private final RunQueue<C> normal = new RunQueue<>();
  private final BlockedQueues<C> blocked = new BlockedQueues<>(claims, this::enlist);

  private final Consumer<ScheduledQueue<C>> onReturn = this::onReturn;

  /** Whether the current dispatch has done anything that another could build on. */
  private boolean madeProgress;

  /** Whether it has left commands that it knows of. */
  private boolean backlog;

  /** How many slots it has dealt with, and whose the last were. */
  private long slotsMoved;

  private @Nullable QueueState<C> lastMoved;

  /** The source of the wait that it has deferred, if any. */
  @Nullable Point deferredSource;

  Dispatcher(LongSupplier clock, boolean inOrder) {
    slicer = new TimeSlicer<>(clock);
    returns = new Returns<>(clock, slicer);
    quota = new PriorityQuota(inOrder);
  }

  /** Does all that needs no device. Returns whether a dispatch could do more. */
  boolean tidy() {
    returns.takeIn(onReturn);
    for (Ticket<C> arrival = arrivals.poll(); arrival != null; arrival = arrivals.poll()) {
      arrival.scheduled.onArrivalTaken();
      enlist(arrival.scheduled);
    }
    alerts.drainTo(alerted);
    for (Ticket<C> alert = alerted.poll(); alert != null; alert = alerted.poll()) {
      alert.scheduled.onAlertTaken();
      claims.takeIn();
      alert.scheduled.dispatchState().inFlight.retire();
      visit(alert.scheduled, false);
    }
    blocked.releaseAllowed();
    publishUrgency();
    return !normal.isEmpty() || !high.isEmpty() || !blocked.isEmpty();
  }

  /** Gives each ready queue one turn. Returns nanoseconds until the next dispatch is needed. */
  long dispatch() {
    tidy();
    madeProgress = false;
    backlog = false;

    slotsMoved = 0;
    lastMoved = null;
    deferredSource = null;

    if (payNormalItsShare() && runRound(high) && runRound(normal) && !blocked.isEmpty()) {
      serveClaims();
    }
    backlog |= !blocked.isEmpty();
    publishUrgency();
    if (!madeProgress) {
      return HardwareQueue.NEVER;
    }
    if (backlog) {
      return 0;
    }
    return deferredSource == null ? linger() : Deferral.NANOS;
  }

  /**
   * After a dispatch: the queue that it found just one slot in, if it found nothing else. Such a
   * producer is likely to wait for each command, and loses little if its tail is watched.
   */
  @Nullable QueueState<C> loneSender() {
    return slotsMoved == 1 && !backlog ? lastMoved : null;
  }

  /** After a dispatch and some tidies: whether another would submit more. */
  boolean hasLeftCommands() {
    return madeProgress && backlog;
  }

  /** After the same: whether they did anything, or a queue has arrived that they did not see. */
  boolean hasNews() {
    return madeProgress || !arrivals.isEmpty();
  }

  /** Submits one queue's commands, as far as claims and credit allow, and no other's. */
  long dispatchOnly(ScheduledQueue<C> scheduled) {
    tidy();
    visit(scheduled, true);
    return 0;
  }

  /**
   * Each look at a producer's ring takes cache lines that the producer must then wait for. So the
   * more commands the last look found, the later the next one comes. A thread that begins to wait,
   * or another queue that arrives, cuts the delay short.
   */
  private long linger() {
    long untilHalfFull = lastMoved == null ? 0 : lastMoved.capacity * LINGER_NANOS_A_SLOT;
    long wanted = Math.min(slotsMoved * LINGER_NANOS_A_COMMAND, untilHalfFull);
    return Math.max(SHORTEST_LINGER_NANOS, Math.min(LONGEST_LINGER_NANOS, wanted));
  }

  /** Returns false if the device was full. */
  private boolean payNormalItsShare() {
    quota.highIsYielding = quota.isNormalDue() && !high.isEmpty();
    boolean hasRoom = !quota.highIsYielding || runRound(normal);
    quota.highIsYielding = false;
    return hasRoom;
  }

  /** Gives each listed queue one turn, and returns false if the device was full. */
  private boolean runRound(RunQueue<C> runQueue) {
    runQueue.beginRound();
    for (ScheduledQueue<C> scheduled = runQueue.next();
        scheduled != null;
        scheduled = runQueue.next()) {
      long before = scheduled.dispatchState().submitter.progress();
      Stop stop = visit(scheduled, true);

      if (stop == Stop.DEVICE_FULL || stop == Stop.OUTRANKED) {
        runQueue.resumeLater(scheduled, scheduled.dispatchState().submitter.progress() == before);
        return stop != Stop.DEVICE_FULL;
      }
    }
    return true;
  }

  /** Serves claims in their own order, which would otherwise take a whole round for each. */
  private void serveClaims() {
    Claim<C> served = null;
    for (Claim<C> claim = claims.barrier();
        claim != null && claim != served;
        claim = claims.barrier()) {
      visit(claim.scheduled, true);
      served = claim;
    }
  }

  private void onReturn(ScheduledQueue<C> scheduled) {
    DispatchState<C> dispatchState = scheduled.dispatchState();
    retainIfNeeded(scheduled);
    if (dispatchState.submitter.canAdvanceAlone() || isWatchedBesideOthers(scheduled)) {
      visit(scheduled, false);
    } else if (dispatchState.submitter.lastStop() == Stop.NO_CREDIT
        || dispatchState.submitter.hasPausedSlice()) {
      runQueueOf(scheduled).enlistRecharged(scheduled);
      slicer.setWaiting(scheduled, true);
    } else if (dispatchState.submitter.lastStop() == Stop.CAUGHT_UP) {
      dispatchState.hasHadATurn = false; // Its next commands will come with no arrival.
    }
    if (scheduled.isSliced() && dispatchState.turn.isLinked()) {
      dispatchState.turn.unlink(); // It goes behind the queues that came during its slice.
      runQueueOf(scheduled).enlistRecharged(scheduled);
    }
  }

  /** Such a queue counts as urgent until a visit shows whether it is idle or has a backlog. */
  private boolean isWatchedBesideOthers(ScheduledQueue<C> scheduled) {
    return scheduled.isSliced()
        && scheduled.dispatchState().submitter.lastStop() == Stop.CAUGHT_UP
        && normal.hasOtherThan(scheduled);
  }

  private void enlist(ScheduledQueue<C> scheduled) {
    runQueueOf(scheduled).enlist(scheduled);
    slicer.setWaiting(scheduled, true);
  }

  private void publishUrgency() {
    if (slicer.running() != null) {
      slicer.publish();
      if (!arrivals.isEmpty()) {
        slicer.requestYield();
      }
    }
  }

  private Stop visit(ScheduledQueue<C> scheduled, boolean maySubmit) {
    Submitter<C> submitter = scheduled.dispatchState().submitter;
    long before = submitter.progress();
    Stop last = submitter.lastStop();
    blocked.remove(scheduled);
    Stop stop = submitter.advance(scheduled, maySubmit);
    boolean moved = submitter.progress() != before;
    madeProgress |= moved || (stop == Stop.HELD && last != Stop.HELD);
    backlog |= stop.leavesBacklog();
    if (moved && maySubmit) {
      slotsMoved += submitter.progress() - before;
      lastMoved = scheduled.queue;
    }
    if (stop == Stop.DEFERRED) {
      madeProgress = true;
      deferredSource = ((Wait) scheduled.queue.directives.first()).source();
    }
    quota.afterTurn(scheduled, last, stop);
    scheduled.dispatchState().claims.afterTurn(moved);

    if (stop == Stop.CAUGHT_UP && scheduled.queue.isFinished()) {
      delist(scheduled);
      scheduled.dispatchState().retention.unlink();
      scheduled.finish();
      return stop;
    }
    retainIfNeeded(scheduled);

    boolean wantsTurn =
        switch (stop) {
          case HELD, NO_CREDIT -> false; // An alert or a returned range brings it back.
          case BEHIND_CLAIM -> {
            blocked.add(scheduled, submitter.stamp());
            yield false;
          }
          case OUTRANKED, DEVICE_FULL, NEEDS_DEVICE, DEFERRED -> true;
          case CAUGHT_UP -> (moved && maySubmit) || mustKeepWatching(scheduled);
        };
    if (wantsTurn) {
      enlist(scheduled);
    } else {
      scheduled.dispatchState().hasHadATurn &= stop == Stop.NO_CREDIT;
      delist(scheduled);
    }
    return stop;
  }

  private void retainIfNeeded(ScheduledQueue<C> scheduled) {
    DispatchState<C> dispatchState = scheduled.dispatchState();
    if (dispatchState.submitter.lastStop() == Stop.CAUGHT_UP
        && dispatchState.inFlight.size() == 0
        && !scheduled.queue.hasFailure()) {
      dispatchState.retention.unlink();
    } else if (!dispatchState.retention.isLinked()) {
      retained.addLast(dispatchState.retention);
    }
  }

  private void delist(ScheduledQueue<C> scheduled) {
    scheduled.dispatchState().turn.unlink();
    slicer.setWaiting(scheduled, false);
  }

  private boolean mustKeepWatching(ScheduledQueue<C> scheduled) {
    boolean raced = !scheduled.tryStopWatching();
    madeProgress |= raced;
    return raced;
  }

  private RunQueue<C> runQueueOf(ScheduledQueue<C> scheduled) {
    return scheduled.high ? high : normal;
  }
}
