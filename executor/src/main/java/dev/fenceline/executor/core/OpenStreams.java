package dev.fenceline.executor.core;

import dev.fenceline.queues.Deadline;
import java.util.concurrent.atomic.AtomicBoolean;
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

  /** Written by a draining thread, or for it by the queue's opener. Loaded before each item. */
  private volatile @Nullable Limit limit;

  /**
   * A drain's time for all the streams of its executor.
   *
   * @param wasAnyCutShort set by a stream's thread before it lowers its count, which a drain loads
   *     first
   */
  public record Limit(Deadline end, AtomicBoolean wasAnyCutShort) {
    public Limit(Deadline end) {
      this(end, new AtomicBoolean());
    }

    /** For a further drain. */
    public Limit orSooner(Deadline other) {
      return other.remainingNanos() < end.remainingNanos()
          ? new Limit(other, wasAnyCutShort)
          : this;
    }
  }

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

  public void limitTo(Limit ofDrain) {
    limit = ofDrain;
  }

  /**
   * How many slots a stream must leave free: none before a drain, and all once its time is up. The
   * rest falls in step with the time that is left. So if a full queue can run in the whole time,
   * then what the streams have added can run in what is left of it, but for one item of each.
   */
  public int slotsToLeaveFree() {
    Limit known = limit;
    return known == null ? 0 : (int) (queue.capacity * (1 - known.end.shareLeft()));
  }

  /** Call this as a stream loses items, because its time is up or its queue refuses them. */
  public void noteCutShort() {
    Limit known = limit;
    if (known != null) {
      known.wasAnyCutShort.set(true);
    }
  }
}
