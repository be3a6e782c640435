package dev.fenceline.executor.lifecycle;

import dev.fenceline.queues.Deadline;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;

/**
 * Notices work that waits for a {@link BorrowedThread} which has never taken a turn, and has a
 * thread of the executor's stand in until it does. Otherwise a wait for that work would hang if the
 * device's thread never comes, or is itself the one that waits. For the timekeeper's thread only.
 */
final class StandIns {
  /** However short the grace period is, a thread has this long to start. */
  private static final long LEAST_PATIENCE_NANOS = 1_000_000_000;

  private static final long LOOK_NANOS = 250_000_000;

  private final List<BorrowedThread> places;
  private final long patienceNanos;
  private final LongSupplier clock;
  private final IntConsumer start;

  // For each hardware queue: when a look last found no work, and whether it has a stand-in.
  private final long[] idleAt;
  private final boolean[] hasStandIn;

  StandIns(List<BorrowedThread> places, long graceNanos, LongSupplier clock, IntConsumer start) {
    this.places = places;
    this.patienceNanos = Math.max(LEAST_PATIENCE_NANOS, graceNanos);
    this.clock = clock;
    this.start = start;
    this.idleAt = new long[places.size()];
    this.hasStandIn = new boolean[places.size()];
    Arrays.fill(idleAt, clock.getAsLong());
  }

  /**
   * Returns nanoseconds until the next look. Work that can move counts only if no thread takes it.
   */
  long look() {
    long now = clock.getAsLong();
    boolean isMovingWorkTaken = false;
    for (int i = 0; i < places.size(); i++) {
      isMovingWorkTaken |= !isMissing(i) && places.get(i).takesMovingWork();
    }
    long next = Deadline.FOREVER;
    for (int i = 0; i < places.size(); i++) {
      if (!isMissing(i)) {
        continue;
      }
      next = LOOK_NANOS;
      if (!places.get(i).hasWork(/* countsMovingWork= */ !isMovingWorkTaken)) {
        idleAt[i] = now;
      } else if (now - idleAt[i] - LOOK_NANOS >= patienceNanos) {
        hasStandIn[i] = true;
        isMovingWorkTaken |= places.get(i).takesMovingWork();
        start.accept(i);
      }
    }
    return next;
  }

  private boolean isMissing(int index) {
    return !hasStandIn[index] && places.get(index).hasNotStarted();
  }
}
