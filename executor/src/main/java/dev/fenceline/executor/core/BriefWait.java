package dev.fenceline.executor.core;

import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;

/**
 * The start of an owner's synchronize. Most end within microseconds, and those then need no mark,
 * no claim and no waiter, each of which costs cache misses on both cores.
 *
 * <p>It decides nothing: the fence follows in any case, and the tail stands still meanwhile.
 */
final class BriefWait {
  /** A yield could give the core to another queue's backlog, for a whole time slice. */
  private static final Spin BESIDE_OTHERS = Spin.only(4_000);

  private static final Spin ALONE = Spin.thenYield(4_000, 6_000);

  /** A caller that parked as well would pay for a second wake-up, as slow as the first. */
  private static final Spin WAKE_UP = Spin.thenYield(0, 250_000);

  private BriefWait() {}

  static void await(QueueState<?> queue, ScheduledQueue<?> scheduled, Deadline deadline) {
    Counter settled = queue.progress.settled;
    long tail = queue.writer.tail();
    if (settled.get() >= tail) {
      return; // A device thread that is asleep may stay so.
    }
    scheduled.dispatchSoon();
    long start = System.nanoTime();
    Spin brief = scheduled.hasTheDeviceToItself() ? ALONE : BESIDE_OTHERS;
    if (!queue.parker.spinUntil(() -> settled.get() >= tail, brief, deadline.remainingNanos())) {
      queue.parker.spinUntil(() -> !scheduled.awaitsWakeUp(), WAKE_UP, deadline.remainingNanos());
    }
    queue.meter.waiting.add(System.nanoTime() - start);
  }
}
