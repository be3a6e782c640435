package dev.fenceline.executor.trace;

import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/**
 * A histogram of nanoseconds, to two digits. Any thread may record, wait-free and with no
 * allocation.
 */
public final class LatencyHistogram {
  /** Anything longer counts as this: a day. */
  public static final long LONGEST = 86_400_000_000_000L;

  private static final int DIGITS = 2;

  private final AtomicHistogram counts = new AtomicHistogram(LONGEST, DIGITS);

  public void record(long nanos) {
    counts.recordValue(Math.max(0, Math.min(LONGEST, nanos)));
  }

  /**
   * Adds what a sample hid by holding up its producer: those that were due meanwhile, each an
   * interval shorter than the last. HdrHistogram's own correction takes a step for each of them,
   * and this one for each bucket.
   */
  void recordOmitted(long nanos, long heldNanos, long intervalNanos) {
    long value = Math.min(LONGEST, nanos) - intervalNanos;
    long left = Math.min(LONGEST, Math.min(nanos, heldNanos)) / intervalNanos - 1;
    while (left > 0) {
      long together =
          Math.min(left, (value - counts.lowestEquivalentValue(value)) / intervalNanos + 1);
      counts.recordValueWithCount(value, together);
      value -= together * intervalNanos;
      left -= together;
    }
  }

  public Histogram snapshot() {
    Histogram copy = new Histogram(LONGEST, DIGITS);
    copy.add(counts);
    return copy;
  }
}
