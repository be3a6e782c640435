package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.trace.LatencyHistogram;
import dev.fenceline.executor.trace.LatencyLog;
import dev.fenceline.queues.Bounds;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/**
 * The distribution of one of a queue's latencies. Immutable. Each time is correct to 1%, and one
 * beyond a day counts as a day. With no samples, every time is zero.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Latency {
  /** What is timed. */
  public enum Kind {
    /** A call that adds commands, with any wait for room, also one that times out. */
    ENQUEUE,
    /**
     * A command that is not skipped, from the start of that call until it is over, or a timed
     * device has accepted it.
     */
    COMPLETION,
    /**
     * The wait in a synchronize of the queue or of one of its events. It is never corrected for a
     * rate.
     */
    SYNCHRONIZE
  }

  private final LatencyHistogram source;
  private final Histogram histogram;

  /** Worked out once, since the histogram does that with an iterator that threads would share. */
  private final Duration mean;

  private Latency(LatencyHistogram source, Histogram histogram) {
    this.source = source;
    this.histogram = histogram;
    this.mean = Duration.ofNanos(Math.round(histogram.getMean()));
  }

  static Latency of(QueueState<?> queue, Kind kind) {
    LatencyLog log = queue.meter.latencies;
    if (log == null) {
      throw new IllegalStateException(
          queue + " keeps no latencies: open it with recordLatencies()");
    }
    LatencyHistogram source =
        switch (requireNonNull(kind, "kind is null")) {
          case ENQUEUE -> log.enqueue;
          case COMPLETION -> log.completion;
          case SYNCHRONIZE -> log.synchronize;
        };
    return new Latency(source, source.snapshot());
  }

  /** {@return how many samples there are, with those added for coordinated omission} */
  public long count() {
    return histogram.getTotalCount();
  }

  /** {@return their mean} */
  public Duration mean() {
    return mean;
  }

  /** {@return the longest, rounded up} */
  public Duration max() {
    return Duration.ofNanos(histogram.getMaxValue());
  }

  /**
   * {@return the time that this share of the samples did not exceed, rounded up}
   *
   * @param percent the share, from 0 to 100
   * @throws IllegalArgumentException unless it is from 0 to 100
   */
  public Duration percentile(double percent) {
    return Duration.ofNanos(
        histogram.getValueAtPercentile(Bounds.require("a percentile", percent, 0, 100)));
  }

  /**
   * {@return the samples that came after an earlier snapshot: one period of a monitor, say}
   *
   * @param earlier a snapshot of the same queue and kind
   * @throws IllegalArgumentException if that is of another queue or kind, or was taken later
   */
  public Latency since(Latency earlier) {
    if (requireNonNull(earlier, "earlier is null").source != source || earlier.count() > count()) {
      throw new IllegalArgumentException(
          earlier + " is no earlier snapshot of " + this + ": pass one of the same queue and kind");
    }
    Histogram rest = histogram.copy();
    rest.subtract(earlier.histogram);
    return new Latency(source, rest);
  }

  @Override
  public String toString() {
    return "Latency[%d samples, median %d ns, p99.9 %d ns, max %d ns]"
        .formatted(count(), percentile(50).toNanos(), percentile(99.9).toNanos(), max().toNanos());
  }
}
