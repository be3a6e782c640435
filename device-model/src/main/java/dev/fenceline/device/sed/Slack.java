package dev.fenceline.device.sed;

import dev.fenceline.queues.Bounds;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How much time outputs had to spare as they were submitted, in machine units. An output's slack
 * runs from then to the start of its coarse cycle, less the lead. It underflows if that is zero or
 * less. Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Slack {
  private final NavigableMap<Long, Long> counts;
  private final @Nullable Output tightest;
  private final long warnings;

  Slack(NavigableMap<Long, Long> counts, @Nullable Output tightest, long warnings) {
    this.counts = Collections.unmodifiableNavigableMap(counts);
    this.tightest = tightest;
    this.warnings = warnings;
  }

  /** {@return how many outputs were submitted, dropped ones included} */
  public long count() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  /** {@return the least slack, exactly, or {@code Long.MAX_VALUE} if there was no output} */
  public long min() {
    return percentile(0);
  }

  /** {@return the first output that had the least slack} */
  public Optional<Output> tightest() {
    return Optional.ofNullable(tightest);
  }

  /**
   * {@return the slack that this percentage of the outputs did not exceed, rounded down by less
   * than 1%} It is {@code Long.MAX_VALUE} if there was no output.
   *
   * @param percent the share, from 0 to 100
   * @throws IllegalArgumentException unless it is from 0 to 100
   */
  public long percentile(double percent) {
    // This uses decimals, since in binary 1.1% of 3,000 is a little more than 33.
    long rank =
        BigDecimal.valueOf(Bounds.require("a percentile", percent, 0, 100))
            .multiply(BigDecimal.valueOf(count()))
            .movePointLeft(2)
            .setScale(0, RoundingMode.CEILING)
            .longValueExact();
    long seen = 0;
    for (Map.Entry<Long, Long> bucket : counts.entrySet()) {
      seen += bucket.getValue();
      if (seen >= rank) {
        return bucket.getKey();
      }
    }
    return Long.MAX_VALUE;
  }

  /**
   * {@return a histogram: from the least slack of each bucket, which is under 1% wide, to its
   * count}
   */
  public NavigableMap<Long, Long> distribution() {
    return counts;
  }

  /** {@return how many outputs had less slack than {@link SedConfig#withSlackWarning}} */
  public long warningCount() {
    return warnings;
  }

  @Override
  public String toString() {
    return tightest == null
        ? "slack of no outputs"
        : String.format(
            Locale.ROOT,
            "slack of %d outputs: minimum %d (%s), 1%% %d, median %d, %d warnings",
            count(),
            min(),
            tightest,
            percentile(1),
            percentile(50),
            warnings);
  }
}
