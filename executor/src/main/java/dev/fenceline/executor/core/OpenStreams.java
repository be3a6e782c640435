package dev.fenceline.executor.core;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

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

  /** Written by a draining thread, or for it by the queue's opener. Loaded before each item. */
  private volatile @Nullable StreamLimit limit;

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

  /** Call this before a subscriber keeps an item that it cannot add yet. */
  public void holdItem() {
    held.incrementAndGet();
  }

  /** Call this once that item has been added, or its loss has been noted. */
  public void releaseItem() {
    held.decrementAndGet();
  }

  /** Whether a stream may still add to the queue, or has yet to find that it cannot. */
  public boolean isAnyOpen() {
    return held.get() > 0
        || (count.get() > 0 && queue.closing.isOpen() && !queue.latestEpoch().hasFailed());
  }

  public void limitTo(StreamLimit ofDrain) {
    limit = ofDrain;
  }

  /**
   * How many slots a stream must leave free: none before a drain, and all once its time is up. The
   * rest falls in step with the time that is left. So if a full queue can run in the whole time,
   * then what the streams have added can run in what is left of it, but for one item of each.
   */
  public int slotsToLeaveFree() {
    StreamLimit known = limit;
    return known == null ? 0 : (int) (queue.capacity * (1 - known.shareLeft()));
  }

  /** Call this as a stream's time is up, or it drops an item. Only a drain takes note. */
  public void noteCutShort() {
    StreamLimit known = limit;
    if (known != null) {
      known.noteCutShort();
    }
  }
}
