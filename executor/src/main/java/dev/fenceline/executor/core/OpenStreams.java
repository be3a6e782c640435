package dev.fenceline.executor.core;

import dev.fenceline.queues.Deadline;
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

  /** Written by a draining thread. A subscriber loads it at its next step. */
  private volatile Deadline end = Deadline.NEVER;

  /** Set by a stream's thread before it lowers the count, which a drain loads first. */
  private volatile boolean wasAnyCutShort;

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
    return count.get() > 0 && queue.closing.isOpen() && !queue.latestEpoch().hasFailed();
  }

  /** Gives the streams a time by which they must have ended. */
  public void endBy(Deadline deadline) {
    end = deadline;
  }

  /**
   * How many of the queue's slots may be in use when a stream asks for more, which is none once its
   * time is up. The share falls with the time that is left. So if a full queue can run in the whole
   * time, then what a stream has added can always run in the rest of it.
   */
  public int usableSlots() {
    return (int) Math.ceil(queue.capacity * end.shareLeft());
  }

  public void noteCutShort() {
    wasAnyCutShort = true;
  }

  /** Whether a stream was ended because its time was up. */
  public boolean wasAnyCutShort() {
    return wasAnyCutShort;
  }
}
