package dev.fenceline.executor.core;

import dev.fenceline.executor.event.DrainLimit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The streams that feed one queue, as far as a drain needs to know them. Any thread may call any
 * method.
 *
 * <p>A new stream raises the count, and then loads the queue's {@code isDraining}. A drain stores
 * that, and then loads the count. So a drain either refuses a stream or waits for it.
 */
public final class OpenStreams {
  private final QueueState<?> queue;

  /** Raised by the thread that makes a subscriber, and lowered by the one that ends its stream. */
  private final AtomicInteger count = new AtomicInteger();

  /** Items that wait for room. A publisher raises it, and a stepping thread lowers it. */
  private final AtomicInteger held = new AtomicInteger();

  OpenStreams(QueueState<?> queue) {
    this.queue = queue;
  }

  /** Counts a new stream, or throws if it comes from outside an executor that drains. */
  public void open() {
    queue.requireNotDraining(); // So that a drain seldom finds a count that is about to be undone.
    count.incrementAndGet();
    try {
      queue.requireNotDraining();
    } catch (RuntimeException | Error refusal) {
      close();
      throw refusal;
    }
    joinAnyDrain();
  }

  /** Has a drain fail unless the open streams end, even if their queue closes or fails first. */
  void joinAnyDrain() {
    DrainLimit limit = queue.futures.drainLimit();
    if (limit != null && isAnyOpen()) {
      limit.watch(() -> count.get() > 0);
    }
  }

  /** Call this once for each stream, after its last item has been added. */
  public void close() {
    count.decrementAndGet();
  }

  /** Call this before a subscriber keeps an item that it cannot add yet. */
  public void holdItem() {
    held.incrementAndGet();
  }

  /** Call this once that item has been added, or its loss has been noted. */
  public void releaseItem() {
    held.decrementAndGet();
  }

  /** How many items the queue's streams hold in all. */
  public int heldItems() {
    return held.get();
  }

  /** Whether a stream may still add to the queue, or has yet to find that it cannot. */
  boolean isAnyOpen() {
    return held.get() > 0
        || (count.get() > 0 && queue.closing.isOpen() && !queue.latestEpoch().hasFailed());
  }

  /** Call this as a stream ends with an error, or drops an item. Only a drain takes note. */
  public void noteCutShort() {
    DrainLimit known = queue.futures.drainLimit();
    if (known != null) {
      known.noteCutShort();
    }
  }
}
