package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Waiter;
import java.util.function.BooleanSupplier;

/**
 * The wait for free slots. For one producer at a time.
 *
 * <p>A blocked producer holds out for half the queue, because resuming for every free slot would
 * cost the device a cache miss or a system call for each batch. It takes just what it needs only
 * after a millisecond.
 */
final class RoomWait {
  /** A full queue often means that the device's thread wants this core, so spinning is no use. */
  private static final Spin YIELD = Spin.thenYield(0, 100_000);

  private static final String CALL = "waiting for room in a full queue";
  private static final long PATIENCE_NANOS = 1_000_000;

  private final QueueState<?> queue;
  private final QueueControl<?> control;

  /** Whether the last wait outlasted its patience, so that yielding would only burn a core. */
  private boolean drainsSlowly;

  RoomWait(QueueControl<?> control) {
    this.queue = control.state;
    this.control = control;
  }

  /** Any thread. */
  void requireMayWait(Deadline deadline) throws InterruptedException {
    BlockingRules.enter(deadline, CALL, "use tryEnqueue");
    BlockingRules.requireAhead(queue.tailPoint(), CALL, "use tryEnqueue");
  }

  /** Returns false at the deadline, and true once there is room or some reason to refuse. */
  boolean await(int slots, Deadline deadline) throws InterruptedException {
    requireMayWait(deadline);
    long full = queue.acceptedTail() - queue.capacity;
    long enoughFree = full + slots;
    long halfFree = Math.max(enoughFree, full + (queue.capacity + 1) / 2);
    control.dispatchSoon();
    Spin spin = drainsSlowly ? Spin.NONE : YIELD;
    if (queue.parker.spinUntil(reached(halfFree), spin, deadline.remainingNanos())) {
      return true;
    }
    queue.owner.setBlocked(true);
    try {
      long patience = Math.min(PATIENCE_NANOS, deadline.remainingNanos());
      drainsSlowly = !park(halfFree, Deadline.afterNanos(patience));
      return !drainsSlowly || park(enoughFree, deadline);
    } finally {
      queue.owner.setBlocked(false);
    }
  }

  private boolean park(long freed, Deadline deadline) throws InterruptedException {
    Waiter waiter = queue.progress.consumed.whenReached(freed, queue.parker.waker());
    return Awaiter.park(queue.parker, reached(freed), waiter, null, deadline);
  }

  private BooleanSupplier reached(long freed) {
    return () -> queue.progress.consumed.get() >= freed || refusesSlots();
  }

  private boolean refusesSlots() {
    Epoch current = queue.epochs.current();
    return !queue.closing.isOpen()
        || queue.epochs.latest().epoch.hasFailed()
        || (queue.sharedRing == null && current.hasFailed() && !current.isSeenByOwner());
  }
}
