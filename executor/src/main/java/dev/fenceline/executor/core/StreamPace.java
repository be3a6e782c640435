package dev.fenceline.executor.core;

import dev.fenceline.executor.event.DrainLimit;

/**
 * How much one stream may ask for and add while its executor drains. Before a drain, only the
 * queue's capacity limits it.
 *
 * <p>The two limits differ. A command may be publishing, and must find about as much demand as
 * without a drain, so the demand falls only with the time. An item that has been added must run, so
 * the queue is filled only as far as its measured rate allows. The subscriber holds the rest.
 */
public final class StreamPace {
  /** By so many times may items become slower, and still run in time. */
  private static final int MARGIN = 4;

  private static final long NOT_YET = -1;

  private final QueueState<?> queue;

  /** Where the queue was when the stream first met the drain. Any of its threads may set it. */
  private volatile long consumedAtFirst = NOT_YET;

  /** The shorter of the last two waits for a slot. The stepping thread writes it, for all. */
  private volatile long nanosPerItem;

  /** The stepping thread's own. */
  private long lastWaitNanos;

  public StreamPace(QueueState<?> queue) {
    this.queue = queue;
  }

  /** For the stepping thread, after it has waited for one more free slot. */
  public void noteWait(long nanos) {
    if (queue.futures.drainLimit() != null) {
      nanosPerItem = Math.min(nanos, lastWaitNanos); // One long command says little of the next.
      lastWaitNanos = nanos;
    }
  }

  /** Whether the stream has had its part of the timeout, or a further item would outlast that. */
  public boolean isTimeUp() {
    DrainLimit limit = queue.futures.drainLimit();
    return limit != null && (limit.fractionLeftForStreams() == 0 || isAnItemTooLongFor(limit));
  }

  /** How many free slots the stream must not ask for. That is always less than the capacity. */
  public int slotsNotToAskFor() {
    DrainLimit limit = queue.futures.drainLimit();
    double fractionGone = limit == null ? 0 : 1 - limit.fractionLeftForStreams();
    return Math.min(queue.capacity - 1, (int) (queue.capacity * fractionGone));
  }

  /**
   * How many slots must be free before the stream adds an item. The queue has consumed some number
   * of slots in less than the whole timeout. So the fraction of that number which is left of the
   * timeout can still run, and the stream may always have one item in the queue.
   */
  public int roomNeededToAdd() {
    DrainLimit limit = queue.futures.drainLimit();
    if (limit == null) {
      return 1;
    }
    long consumed = queue.progress.consumed.get() - queue.firstPosition;
    if (consumedAtFirst == NOT_YET) {
      consumedAtFirst = consumed;
    }
    long mayWait = (long) (Math.max(0, consumed - consumedAtFirst) * limit.fractionLeft() / MARGIN);
    return (int) Math.max(1, queue.capacity - mayWait);
  }

  /** Whether a drain lets the stream add an item now. */
  public boolean mayAdd() {
    DrainLimit limit = queue.futures.drainLimit();
    return limit == null
        || (!isAnItemTooLongFor(limit) && queue.roomFutures().freeSlots() >= roomNeededToAdd());
  }

  private boolean isAnItemTooLongFor(DrainLimit limit) {
    return nanosPerItem >= limit.remainingNanos();
  }
}
