package dev.fenceline.jmh.compare;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.scenarios.Usage;
import org.openjdk.jmh.results.RunResult;

/** One number of a fork's result. */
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

  double of(RunResult run) {
    return switch (this) {
      case RATE -> usage(run, Usage.RATE);
      case MEAN -> run.getPrimaryResult().getScore();
      case MEDIAN -> run.getPrimaryResult().getStatistics().getPercentile(50);
      case P99 -> run.getPrimaryResult().getStatistics().getPercentile(99);
      case CORES -> usage(run, Usage.CORES);
      case BYTES -> usage(run, Usage.BYTES);
      case BYTES_A_QUEUE -> usage(run, Usage.BYTES_A_QUEUE);
    };
  }

  /** How many times better the first is. */
  double advantage(double value, double other) {
    return this == RATE ? value / other : other / value;
  }

  private static double usage(RunResult run, String name) {
    return requireNonNull(run.getSecondaryResults().get(name), name).getScore();
  }
}
