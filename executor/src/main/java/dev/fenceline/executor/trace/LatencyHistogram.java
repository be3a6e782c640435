package dev.fenceline.executor.trace;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.IntervalHistogramProvider;
import org.HdrHistogram.Recorder;
import org.HdrHistogram.SingleWriterRecorder;
import org.HdrHistogram.ValueRecorder;
import org.jspecify.annotations.Nullable;

/** A histogram of nanoseconds, to two digits. Recording is wait-free, and allocates nothing. */
public final class LatencyHistogram {
  /** Anything longer counts as this: a day. */
  public static final long LONGEST = 86_400_000_000_000L;

  private static final int DIGITS = 2;

  /** It only tells where the buckets begin, and never changes. */
  private static final Histogram BUCKETS = new Histogram(LONGEST, DIGITS);

  // Both are the same recorder.
  private final ValueRecorder recorder;
  private final IntervalHistogramProvider<Histogram> intervals;

  // Both are made by the first snapshot, and guarded by this.
  private @Nullable Histogram total;
  private @Nullable Histogram spare;

  private <R extends ValueRecorder & IntervalHistogramProvider<Histogram>> LatencyHistogram(
      R recorder) {
    this.recorder = recorder;
    this.intervals = recorder;
  }

  /** Any threads may record at the same time. */
  public static LatencyHistogram concurrent() {
    return new LatencyHistogram(new Recorder(LONGEST, DIGITS));
  }

  /** Each call that records must happen before the next. That halves its atomic operations. */
  static LatencyHistogram singleWriter() {
    return new LatencyHistogram(new SingleWriterRecorder(LONGEST, DIGITS));
  }

  public void record(long nanos) {
    recorder.recordValue(Math.max(0, Math.min(LONGEST, nanos)));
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
          Math.min(left, (value - BUCKETS.lowestEquivalentValue(value)) / intervalNanos + 1);
      recorder.recordValueWithCount(value, together);
      value -= together * intervalNanos;
      left -= together;
    }
  }

  /** Waits for the calls that are recording just now, so that it has each sample whole. */
  public synchronized Histogram snapshot() {
    Histogram sum = total != null ? total : new Histogram(LONGEST, DIGITS);
    total = sum;
    Histogram latest = intervals.getIntervalHistogram(spare);
    spare = latest;
    sum.add(latest);
    return sum.copy();
  }
}
