package dev.fenceline.device.sed;

import dev.fenceline.queues.Histograms;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/** Gathers slacks in constant space, for one thread at a time. */
final class SlackMeter {
  private static final int DIGITS = 2;

  private final long threshold;

  /** It has its full range from the start, so that a placement never makes it grow. */
  private final Histogram inTime;

  /** This records by how much each underflow was late. */
  private final Histogram late;

  private long minimum = Long.MAX_VALUE;
  private @Nullable Output tightest;
  private long warnings;

  SlackMeter(long threshold) {
    Histograms.require(SlackMeter.class, "the timed-output model");
    this.threshold = threshold;
    this.inTime = new Histogram(2 * Time.CLOCK_LIMIT, DIGITS);
    this.late = new Histogram(DIGITS);
  }

  /** Returns whether the slack calls for a warning. */
  boolean record(Output output, long slack) {
    if (slack > 0) {
      inTime.recordValue(slack);
    } else {
      late.recordValue(-slack);
    }
    if (slack < minimum) {
      minimum = slack;
      tightest = output;
    }
    boolean isLow = threshold > 0 && slack < threshold;
    warnings += isLow ? 1 : 0;
    return isLow;
  }

  /** Each bucket counts as its least slack, so that no figure is too high. */
  Slack snapshot() {
    TreeMap<Long, Long> counts = new TreeMap<>();
    for (HistogramIterationValue bucket : late.recordedValues()) {
      add(counts, -late.highestEquivalentValue(bucket.getValueIteratedTo()), bucket);
    }
    for (HistogramIterationValue bucket : inTime.recordedValues()) {
      add(counts, inTime.lowestEquivalentValue(bucket.getValueIteratedTo()), bucket);
    }
    return new Slack(counts, tightest, warnings);
  }

  private void add(Map<Long, Long> counts, long least, HistogramIterationValue bucket) {
    counts.put(Math.max(least, minimum), bucket.getCountAtValueIteratedTo());
  }
}
