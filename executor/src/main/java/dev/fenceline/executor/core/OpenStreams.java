package dev.fenceline.executor.core;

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

  /** Set by a draining thread. A subscriber loads it at its next step. */
  private volatile boolean areStopped;

  OpenStreams(QueueState<?> queue) {
    this.queue = queue;
  }

  /** Counts a new stream, or throws if it comes from outside an executor that drains. */
  public void open() {
    count.incrementAndGet();
    try {
      queue.requireNotDraining();
    } catch (RuntimeException | Error refusal) {
      close();
      throw refusal;
    }
  }

  /** Call this once for each stream, after its last item has been added. */
  public void close() {
    count.decrementAndGet();
  }

  /** Whether a stream may still add to the queue. */
  public boolean isAnyOpen() {
    return count.get() > 0 && queue.closing.isOpen();
  }

  /** From now on no subscriber of the queue asks for more items. */
  public void stop() {
    areStopped = true;
  }

  public boolean areStopped() {
    return areStopped;
  }
}
