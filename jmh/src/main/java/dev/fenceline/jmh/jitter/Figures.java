package dev.fenceline.jmh.jitter;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One series of times, in nanoseconds. The first two stand apart, and the other figures are of the
 * rest.
 *
 * @param largestPercent the largest deviation from the mean, as a percentage of it
 */
record Figures(
    long first,
    long second,
    long mean,
    long deviation,
    long largestDeviation,
    long largestPercent,
    long p999) {
  static final List<String> NAMES =
      List.of("first", "second", "mean", "sd", "max_dev", "max_dev_pct", "p99.9");

  static Figures of(long[] times) {
    long[] rest = Arrays.stream(times).skip(2).sorted().toArray();
    double mean = Arrays.stream(rest).average().orElseThrow();
    double squares =
        Arrays.stream(rest).asDoubleStream().map(time -> (time - mean) * (time - mean)).sum();
    double largest = Math.max((double) rest[rest.length - 1] - mean, mean - (double) rest[0]);
    return new Figures(
        times[0],
        times[1],
        Math.round(mean),
        Math.round(Math.sqrt(squares / (rest.length - 1))),
        Math.round(largest),
        Math.round(100 * largest / mean),
        rest[(int) ((999L * rest.length + 999) / 1000) - 1]);
  }

  /** In the order of {@link #NAMES}. */
  static Figures from(List<Long> values) {
    return new Figures(
        values.get(0),
        values.get(1),
        values.get(2),
        values.get(3),
        values.get(4),
        values.get(5),
        values.get(6));
  }

  /** Each figure's median, or for the largest deviations their maximum. */
  static Figures merge(List<Figures> runs) {
    return from(
        IntStream.range(0, NAMES.size())
            .mapToObj(
                i ->
                    runs.stream()
                        .map(run -> run.values().get(i))
                        .sorted()
                        .toList()
                        .get(NAMES.get(i).startsWith("max") ? runs.size() - 1 : runs.size() / 2))
            .toList());
  }

  List<Long> values() {
    return List.of(first, second, mean, deviation, largestDeviation, largestPercent, p999);
  }
}
