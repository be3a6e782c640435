package dev.fenceline.executor.core;

import dev.fenceline.executor.event.DrainLimit;

/**
 * How much one stream may ask for and add while its executor drains. Before a drain, only the
 * queue's capacity limits it.
 *
 * <p>The two limits differ. A command may be publishing, and must find about as much demand as
 * without a drain, so the demand falls only with the time. But an item is held back from a queue
 * that has shown itself too slow for it. The subscriber's waits for a free slot measure that speed.
 */
public final class StreamPace {
  /** The items that were added still run in time if they become slower by this factor. */
  private static final int MARGIN = 2;

  private final QueueState<?> queue;

  /** The stepping thread replaces it, and then loads the free slots. The publisher loads it. */
  private volatile Waits waits = new Waits(0, 0, false, 0, 0);

  /**
   * The shorter of the last two waits, since one long command says little about the next. The
   * stepping thread writes it, for the publisher too.
   */
  private volatile long shorterWaitNanos;

  // The stepping thread's own.
  private long waitBegan;
  private long lastWaitNanos;

  public StreamPace(QueueState<?> queue) {
    this.queue = queue;
  }

  public boolean isDraining() {
    return queue.futures.drainLimit() != null;
  }

  /** Whether the subscriber should step, so as to measure the queue from now on. */
  public boolean needsAWait() {
    return isDraining() && !waits.isOneOpen;
  }

  /** For the stepping thread, as it begins to wait for one more free slot. */
  public void beginWait(long now) {
    waitBegan = now;
    if (isDraining()) {
      waits = new Waits(waits.nanos, waits.slots, true, now, consumed());
    }
  }

  /** For the stepping thread, once that wait is over. */
  public void endWait(long now) {
    if (isDraining()) {
      waits = waits.upTo(now, consumed());
      shorterWaitNanos = Math.min(now - waitBegan, lastWaitNanos);
      lastWaitNanos = now - waitBegan;
    }
  }

  /**
   * Whether the stream has had its part of the timeout, or its next item would outlast the drain.
   *
   * @param isAnItemNext whether the subscriber holds an item, or is about to ask for one
   */
  public boolean isTimeUp(boolean isAnItemNext) {
    DrainLimit limit = queue.futures.drainLimit();
    return limit != null
        && (limit.fractionLeftForStreams() == 0
            || (isAnItemNext && shorterWaitNanos >= limit.remainingNanos()));
  }

  /** How many free slots the stream must not ask for. That is always less than the capacity. */
  public int slotsNotToAskFor() {
    DrainLimit limit = queue.futures.drainLimit();
    double fractionGone = limit == null ? 0 : 1 - limit.fractionLeftForStreams();
    return Math.min(queue.capacity - 1, (int) (queue.capacity * fractionGone));
  }

  /** Whether one more item can be expected to run before the deadline of a drain. */
  public boolean mayAdd() {
    DrainLimit limit = queue.futures.drainLimit();
    if (limit == null) {
      return true;
    }
    Waits all = waits.upTo(System.nanoTime(), consumed());
    double nanosPerSlot = (double) all.nanos / (all.slots + 1);
    int ahead = queue.capacity - queue.roomFutures().freeSlots();
    return Math.max(shorterWaitNanos, (long) (ahead * nanosPerSlot * MARGIN))
        < limit.remainingNanos();
  }

  private long consumed() {
    return queue.progress.consumed.get();
  }

  /** The length of the waits in the drain, the slots that they saw consumed, and any open one. */
  private record Waits(long nanos, long slots, boolean isOneOpen, long since, long consumedThen) {
    Waits upTo(long now, long consumed) {
      return isOneOpen
          ? new Waits(
              nanos + Math.max(0, now - since),
              slots + Math.max(0, consumed - consumedThen),
              false,
              0,
              0)
          : this;
    }
  }
}
