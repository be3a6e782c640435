package dev.fenceline.executor.core;

import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one hardware queue that are behind another queue's claim. They are out of the run
 * queue, and sorted by the claim count of their next batch, so that serving a claim touches only
 * the queues that it releases. For the token's holder only.
 */
final class BlockedQueues<C> {
  /** The serial keeps queues with equal counts in the order in which they were blocked. */
  record Entry<C>(long claimCount, long serial, ScheduledQueue<C> scheduled)
      implements Comparable<Entry<C>> {
    @Override
    public int compareTo(Entry<C> other) {
      int byCount = Long.compare(claimCount, other.claimCount);
      return byCount != 0 ? byCount : Long.compare(serial, other.serial);
    }
  }

  private final Scheduler<C> scheduler;
  private final NavigableSet<Entry<C>> high = new TreeSet<>();
  private final NavigableSet<Entry<C>> normal = new TreeSet<>();
  private long serials;

  BlockedQueues(Scheduler<C> scheduler) {
    this.scheduler = scheduler;
  }

  boolean isEmpty() {
    return normal.isEmpty() && high.isEmpty();
  }

  void add(ScheduledQueue<C> scheduled, long claimCount) {
    Entry<C> entry = new Entry<>(claimCount, serials++, scheduled);
    scheduled.blocked = entry;
    setOf(scheduled).add(entry);
  }

  /** Returns false if the queue was not here. */
  boolean remove(ScheduledQueue<C> scheduled) {
    Entry<C> entry = scheduled.blocked;
    if (entry == null) {
      return false;
    }
    scheduled.blocked = null;
    return setOf(scheduled).remove(entry);
  }

  /** Releases each queue that the claims now allow to submit. */
  void releaseAllowed() {
    if (!high.isEmpty()) {
      release(high, scheduler.claims.earliestHigh());
    }
    if (!normal.isEmpty()) {
      release(normal, scheduler.claims.barrier());
    }
  }

  private void release(NavigableSet<Entry<C>> blocked, @Nullable Claim<C> barrier) {
    while (!blocked.isEmpty() && (barrier == null || blocked.first().claimCount < barrier.order)) {
      release(blocked.first().scheduled);
    }
    if (barrier != null) {
      release(barrier.scheduled);
    }
  }

  private void release(ScheduledQueue<C> scheduled) {
    if (remove(scheduled)) {
      scheduler.enlist(scheduled);
    }
  }

  private NavigableSet<Entry<C>> setOf(ScheduledQueue<C> scheduled) {
    return scheduled.high ? high : normal;
  }
}
