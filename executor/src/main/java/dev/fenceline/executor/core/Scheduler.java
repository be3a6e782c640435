package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.MpscStack;
import dev.fenceline.queues.Padded;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which queue of one hardware queue has the next turn. It keeps lists of only those that
 * can use a turn, so an idle queue, a held one, one that is out of credit and one that is behind a
 * claim cost nothing. Other threads post to its lock-free lists. All its methods are for the
 * token's holder.
 */
final class Scheduler<C> extends Padded {
  /** A queue with this many commands left cares for throughput more than for its next turn. */
  private static final int LONG_BACKLOG = 64;

  final MpscStack<QueueControl<C>> alerts = new MpscStack<>();
  final Claims<C> claims = new Claims<>();
  final PriorityQuota quota;
  final RunQueue<ScheduledQueue<C>> high = new RunQueue<>();
  final RunQueue<ScheduledQueue<C>> normal = new RunQueue<>();

  private final Arrivals<C> arrivals;
  private final Prefetcher prefetcher = new Prefetcher();
  private final IntrusiveList<QueueControl<C>> alerted = new IntrusiveList<>();
  private final BlockedQueues<C> blocked = new BlockedQueues<>(this);

  /**
   * Keeps held queues reachable, since the executor lists its queues weakly. A device keeps those
   * whose batches it has.
   */
  private final IntrusiveList<ScheduledQueue<C>> retained = new IntrusiveList<>();

  /**
   * Keeps the idle queues that have failed lately, oldest first, so that a synchronize of the
   * executor throws even if their users have dropped them.
   */
  private final IntrusiveList<ScheduledQueue<C>> failed = new IntrusiveList<>();

  private int failedSinceTrim;

  /**
   * How many ready queues a running slice should make way for at once. That is all of them, except
   * those that have had a turn since they became ready and still have a long backlog.
   */
  private int urgentQueues;

  /** Whether a visit has done anything that another could build on. A dispatcher clears it. */
  boolean madeProgress;

  /** Whether a visit has left commands that it knows of. A dispatcher clears it. */
  boolean leftBacklog;

  Scheduler(Arrivals<C> arrivals, boolean inOrder) {
    this.arrivals = arrivals;
    this.quota = new PriorityQuota(inOrder);
  }

  /** Lists the queues that have arrived, and visits those that were alerted. */
  void takeInPosts() {
    for (ScheduledQueue<C> queue = arrivals.poll(); queue != null; queue = arrivals.poll()) {
      queue.isWatched = true;
      enlist(queue);
    }
    if (!alerts.isEmpty()) {
      visitAlerted();
    }
    releaseUnblocked();
  }

  void releaseUnblocked() {
    blocked.releaseAllowed();
  }

  boolean hasReadyQueue() {
    return !normal.isEmpty() || !high.isEmpty();
  }

  boolean hasBlockedQueue() {
    return !blocked.isEmpty();
  }

  boolean hasUrgentQueue() {
    return urgentQueues > 0;
  }

  /** For a device that runs one queue at a time: takes the queue whose turn it is. */
  @Nullable ScheduledQueue<C> pollReady() {
    boolean isNormalsTurn = high.isEmpty() || (quota.isNormalDue() && !normal.isEmpty());
    RunQueue<ScheduledQueue<C>> ready = isNormalsTurn ? normal : high;
    prefetcher.prefetch(ready);
    return ready.poll();
  }

  /** Gives a queue a turn, and then puts it in the list that it belongs in. */
  StopReason visit(ScheduledQueue<C> queue, boolean maySubmit) {
    long before = queue.position;
    StopReason last = queue.lastStop();
    blocked.remove(queue);
    updatePriority(queue);
    StopReason stop = queue.takeTurn(maySubmit);
    boolean moved = queue.position != before;
    madeProgress |= moved || (stop.isHeld() && !last.isHeld());
    leftBacklog |= stop.leavesBacklog();
    quota.afterTurn(queue, last, stop);
    updatePriority(queue);
    queue.updateClaims(moved);
    switch (stop) {
      case OUTRANKED, DEVICE_FULL, NEEDS_DEVICE, DEFERRED -> enlist(queue);
      case RUNNING, NO_CREDIT -> delist(queue); // A returned range brings it back.
      case HELD, BEHIND_FUTURES -> {
        suspend(queue);
        retained.addLast(queue);
      }
      case BEHIND_CLAIM -> {
        suspend(queue);
        blocked.add(queue, queue.claimCountOfNextRange());
      }
      case CAUGHT_UP -> onCaughtUp(queue, moved && maySubmit);
    }
    return stop;
  }

  void enlist(ScheduledQueue<C> queue) {
    runQueueOf(queue).enlist(queue);
    setUrgent(queue, !queue.hasHadATurn || !queue.hasBacklogOf(LONG_BACKLOG));
  }

  /** For a queue that a visit has left idle. */
  void retainIfFailed(ScheduledQueue<C> queue) {
    if (!queue.isEnlisted && !queue.isLinked() && queue.state.hasFailure()) {
      failed.addLast(queue);
      if (++failedSinceTrim == UnreportedFailures.LIMIT) {
        trimFailed();
      }
    }
  }

  /** Queues leave that list by themselves, so its size has to be counted. */
  private void trimFailed() {
    failedSinceTrim = 0;
    int size = 0;
    for (ScheduledQueue<C> each = failed.first(); each != null; each = failed.after(each)) {
      size++;
    }
    for (; size > UnreportedFailures.LIMIT; size--) {
      requireNonNull(failed.first()).unlink();
    }
  }

  RunQueue<ScheduledQueue<C>> runQueueOf(ScheduledQueue<C> queue) {
    return queue.high ? high : normal;
  }

  /** The rest of the visit lists the queue again. */
  private void updatePriority(ScheduledQueue<C> queue) {
    if (queue.high != queue.deservesHigh()) {
      runQueueOf(queue).remove(queue);
      quota.afterTurn(queue, queue.lastStop(), StopReason.CAUGHT_UP);
      queue.high = !queue.high;
      quota.afterTurn(queue, StopReason.CAUGHT_UP, queue.lastStop());
      queue.dispatcher.onPriorityChanged(queue);
    }
  }

  private void visitAlerted() {
    alerts.drainTo(alerted);
    for (QueueControl<C> control = alerted.poll(); control != null; control = alerted.poll()) {
      control.onAlertTaken();
      claims.takeIn();
      control.scheduled.finishSettling();
      control.scheduled.retire();
      visit(control.scheduled, false);
    }
  }

  /** A queue that has just given the device work stays listed, since more is likely to follow. */
  private void onCaughtUp(ScheduledQueue<C> queue, boolean hasSubmitted) {
    if (queue.state.isFinished()) {
      suspend(queue);
      if (queue.tryWatchForGood()) {
        queue.control.finish();
      }
    } else if (hasSubmitted || !queue.tryStopWatching()) {
      madeProgress = true;
      enlist(queue);
    } else {
      suspend(queue);
      queue.dispatcher.onIdle(queue);
    }
  }

  /** Takes a queue that is no longer ready out of the lists. */
  private void suspend(ScheduledQueue<C> queue) {
    queue.hasHadATurn = false;
    delist(queue);
  }

  void delist(ScheduledQueue<C> queue) {
    runQueueOf(queue).remove(queue);
    setUrgent(queue, false);
  }

  private void setUrgent(ScheduledQueue<C> queue, boolean isUrgent) {
    if (queue.isUrgent != isUrgent) {
      queue.isUrgent = isUrgent;
      urgentQueues += isUrgent ? 1 : -1;
    }
  }
}
