package dev.fenceline.executor.trace;

/** One queue's latencies. */
public final class LatencyLog {
  /** The start of a slot that is no command. */
  public static final long UNTIMED = Long.MIN_VALUE;

  public final LatencyHistogram enqueue;
  public final LatencyHistogram completion = LatencyHistogram.singleWriter();
  public final LatencyHistogram synchronize = LatencyHistogram.concurrent();

  /** How often the producer means to enqueue, or zero. */
  private final long intervalNanos;

  /**
   * When each slot's call began. The owner stores it before it publishes the slot, and on a shared
   * queue the token's holder does as it unpacks that slot. It has a spare element, which a call
   * that finds the queue full may write. The finishing thread replaces it.
   */
  private volatile long[] starts;

  // The token's holder's own.
  private long measured;
  private long lastStart;
  private long lastLatency;

  public LatencyLog(int capacity, long firstPosition, long intervalNanos, boolean isShared) {
    this.enqueue = isShared ? LatencyHistogram.concurrent() : LatencyHistogram.singleWriter();
    this.starts = new long[capacity + 1];
    this.measured = firstPosition;
    this.intervalNanos = intervalNanos;
  }

  /** The owner only, or on a shared queue the token's holder. */
  public void setStart(long position, long nanos) {
    long[] ring = starts;
    ring[indexOf(position, ring)] = nanos;
  }

  /** Any thread, once the queue has finished: keeps only the spare element. */
  public void release() {
    starts = new long[1];
  }

  /** The token's holder only, before it frees these slots, whose commands will not run. */
  public void forget(long start, long end) {
    for (long position = start; position < end; position++) {
      starts[indexOf(position, starts)] = UNTIMED;
    }
  }

  /** Any producer. */
  public void onEnqueued(long nanos) {
    enqueue.record(nanos);
    if (intervalNanos > 0) {
      enqueue.recordOmitted(nanos, nanos, intervalNanos);
    }
  }

  /** The token's holder only, before it frees the slots up to this end. */
  public void onFreed(long end, long now) {
    long[] ring = starts;
    for (long position = measured; position < end; position++) {
      long start = ring[indexOf(position, ring)];
      if (start == UNTIMED) {
        continue;
      }
      // Only the next command shows whether a slow one held up its producer, which need not wait.
      if (intervalNanos > 0) {
        completion.recordOmitted(lastLatency, start - lastStart, intervalNanos);
        lastStart = start;
        lastLatency = now - start;
      }
      completion.record(now - start);
    }
    measured = Math.max(measured, end); // Once, since the producer reads this cache line.
  }

  private static int indexOf(long position, long[] ring) {
    return Math.floorMod(position, ring.length);
  }
}
