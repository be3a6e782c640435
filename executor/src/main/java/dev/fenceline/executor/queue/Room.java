package dev.fenceline.executor.queue;

import dev.fenceline.executor.dispatch.Feed;
import dev.fenceline.executor.state.Epoch;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Waiter;
import java.util.function.BooleanSupplier;

/**
 * The free slots of a queue, and the wait for one. For the owner only.
 *
 * <p>A blocked producer holds out for half the queue, because resuming for every free slot would
 * cost the device a cache miss or a system call for each batch. It takes a single slot only after a
 * millisecond.
 */
final class Room {
  /** A full queue often means that the device's thread wants this core, so spinning is no use. */
  private static final Spin YIELD = Spin.thenYield(0, 100_000);

  private static final long PATIENCE_NANOS = 1_000_000;

  private final QueueState<?> queue;
  private final Feed<?> feed;

  /** Whether the last wait outlasted its patience, so that yielding would only burn a core. */
  private boolean drainsSlowly;

  Room(QueueState<?> queue, Feed<?> feed) {
    this.queue = queue;
    this.feed = feed;
  }

  /** Reads the settled counter, which another core writes, only when the ring seems full. */
  boolean exists() {
    if (!queue.writer.hasRoom()) {
      queue.marks.allocate();
      queue.writer.setLimit(queue.progress.settled.get() + queue.capacity);
    }
    return queue.writer.hasRoom();
  }

  /** Returns false at the deadline, and true once there is room or some reason to refuse. */
  boolean await(Deadline deadline) throws InterruptedException {
    if (deadline.isImmediate()) {
      return false;
    }
    Blocking.enter(deadline, "waiting for room in a full queue", "use tryEnqueue");
    long oneFree = queue.writer.tail() - queue.capacity + 1;
    long halfFree = oneFree + (queue.capacity - 1) / 2;
    feed.hurry();
    Spin spin = drainsSlowly ? Spin.NONE : YIELD;
    if (queue.parker.spinUntil(reached(halfFree), spin, deadline.remainingNanos())) {
      return true;
    }
    queue.owner.setBlocked(true);
    try {
      long patience = Math.min(PATIENCE_NANOS, deadline.remainingNanos());
      drainsSlowly = !park(halfFree, Deadline.afterNanos(patience));
      return !drainsSlowly || park(oneFree, deadline);
    } finally {
      queue.owner.setBlocked(false);
    }
  }

  private boolean park(long settled, Deadline deadline) throws InterruptedException {
    Waiter waiter = queue.progress.settled.whenReached(settled, queue.parker.waker());
    try {
      return queue.parker.parkUntil(reached(settled), deadline);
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
