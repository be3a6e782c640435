package dev.fenceline.jmh.compare;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.scenarios.Usage;
import org.openjdk.jmh.results.IterationResult;

/** One number of a turn's result. */
enum Figure {
  RATE("M/s"),
  MEAN("µs"),
  MEDIAN("µs"),
  P99("µs"),
  CORES("cores"),
  BYTES("B"),
  BYTES_A_QUEUE("B");

  final String unit;

  Figure(String unit) {
    this.unit = unit;
  }

  double of(IterationResult turn) {
    return switch (this) {
      case RATE -> usage(turn, Usage.RATE);
      case MEAN -> turn.getPrimaryResult().getScore();
      case MEDIAN -> turn.getPrimaryResult().getStatistics().getPercentile(50);
      case P99 -> turn.getPrimaryResult().getStatistics().getPercentile(99);
      case CORES -> usage(turn, Usage.CORES);
      case BYTES -> usage(turn, Usage.BYTES);
      case BYTES_A_QUEUE -> usage(turn, Usage.BYTES_A_QUEUE);
    };
  }

  /** How many times better the first is. */
  double advantage(double value, double other) {
    return this == RATE ? value / other : other / value;
  }

  private static double usage(IterationResult turn, String name) {
    return requireNonNull(turn.getSecondaryResults().get(name), name).getScore();
  }
}
