package dev.fenceline.executor.core;

import dev.fenceline.queues.Counter;
import dev.fenceline.queues.SlotRing;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** How far the dispatcher has got with a queue. The token's holder writes all of it. */
public final class Submission {
  /** Raised after the device has been flushed, so that another hardware queue may wait for it. */
  public final Counter submitted;

  private final int mask;

  /**
   * The latest tail that the dispatcher has read, where a range always ends. Its store precedes the
   * dispatcher's search for marks, and pairs with a recorder that marks and then reads it.
   */
  private volatile long horizon;

  /** For the last slot of each range, the batch whose completion implies it. Zero if unknown. */
  private volatile @Nullable AtomicLongArray sequences;

  Submission(int capacity, long firstPosition) {
    submitted = Counter.compact(firstPosition);
    horizon = firstPosition;
    mask = SlotRing.powerOfTwoAtLeast(capacity) - 1;
  }

  public long horizon() {
    return horizon;
  }

  public void setHorizon(long tail) {
    horizon = tail;
  }

  /** Any thread, once the queue has finished. */
  void release() {
    sequences = null;
  }

  /** Call this before {@link #submitted} reaches the point. */
  public void noteSequence(long point, long sequence) {
    AtomicLongArray table = sequences;
    if (table == null) {
      table = new AtomicLongArray(mask + 1);
      sequences = table;
    }
    table.setRelease((int) point & mask, sequence);
  }

  /**
   * Any thread, for a submitted point. The entry is reused a lap on, so the answer holds only if
   * the point is still unsettled afterwards.
   */
  public long sequenceAt(long point) {
    AtomicLongArray table = sequences;
    return table == null ? 0 : table.get((int) point & mask);
  }
}
