package dev.fenceline.executor.queue;

import dev.fenceline.executor.dispatch.Feed;
import dev.fenceline.executor.state.Epoch;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parking;
import dev.fenceline.queues.Waiter;
import java.util.function.BooleanSupplier;

/** The free slots of a queue, and the wait for one. For the owner only. */
final class Room {
  /** How long a blocked producer holds out for half a queue before it settles for one slot. */
  private static final long PATIENCE_NANOS = 1_000_000;

  private final QueueState<?> queue;
  private final Feed<?> feed;

  Room(QueueState<?> queue, Feed<?> feed) {
    this.queue = queue;
    this.feed = feed;
  }

  /** Reads the settled counter, which another core writes, only when the ring seems full. */
  boolean exists() {
    if (!queue.slots.hasRoom()) {
      queue.marks.allocate();
      queue.slots.setLimit(queue.progress.settled.get() + queue.capacity);
    }
    return queue.slots.hasRoom();
  }

  /** Returns false at the deadline, and true once there is room or some reason to refuse. */
  boolean await(Deadline deadline) throws InterruptedException {
    if (deadline.isImmediate()) {
      return false;
    }
    Blocking.enter(deadline, "waiting for room in a full queue", "use tryEnqueue");
    long oneFree = queue.slots.tail() - queue.capacity + 1;
    feed.hurry();
    if (Blocking.SPIN.until(reached(oneFree), deadline.remainingNanos())) {
      return true;
    }
    queue.owner.setBlocked(true);
    try {
      // Waking for every free slot would cost the device a system call for each batch.
      long patience = Math.min(PATIENCE_NANOS, deadline.remainingNanos());
      return park(oneFree + (queue.capacity - 1) / 2, Deadline.afterNanos(patience))
          || park(oneFree, deadline);
    } finally {
      queue.owner.setBlocked(false);
    }
  }

  private boolean park(long settled, Deadline deadline) throws InterruptedException {
    Waiter waiter = queue.progress.settled.whenReached(settled, Parking.waker());
    try {
      return Parking.until(reached(settled), deadline);
    } finally {
      waiter.cancel();
    }
  }

  private BooleanSupplier reached(long settled) {
    return () -> queue.progress.settled.get() >= settled || refusesSlots();
  }

  private boolean refusesSlots() {
    Epoch current = queue.epochs.current();
    return !queue.closing.isOpen()
        || queue.epochs.latest().epoch.hasFailed()
        || (current.hasFailed() && !current.isSeenByOwner());
  }
}
