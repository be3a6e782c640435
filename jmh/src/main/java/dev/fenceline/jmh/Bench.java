package dev.fenceline.jmh;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Runs the benchmarks that match a regular expression, and compares each with its peer. It takes
 * one fork of each in turn, several times over, so that a slow spell of the machine falls on both
 * sides.
 */
public final class Bench {
  private static final int ROUNDS = 6;

  private Bench() {}

  public static void main(String[] args) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(args.length == 0 ? "." : args[0])
            .forks(1)
            .warmupIterations(3)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(2)
            .measurementTime(TimeValue.seconds(1))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .build();
    Map<String, RunResult> merged = new TreeMap<>();
    for (int round = 1; round <= ROUNDS; round++) {
      System.out.printf("%n# Round %d of %d%n", round, ROUNDS);
      for (RunResult result : new Runner(options).run()) {
        merged.merge(result.getParams().id(), result, Bench::merge);
      }
    }
    List<String> lines = new Summary(merged.values()).lines();
    System.out.println();
    lines.forEach(System.out::println);
  }

  private static RunResult merge(RunResult first, RunResult second) {
    return new RunResult(
        first.getParams(),
        Stream.of(first, second).flatMap(run -> run.getBenchmarkResults().stream()).toList());
  }
}
