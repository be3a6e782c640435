package dev.fenceline.jmh;

import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.device.opencl.OpenClException;
import dev.fenceline.jmh.compare.Comparison;
import dev.fenceline.jmh.scenarios.Scenario;
import dev.fenceline.queues.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Runs the benchmarks from the command line. It takes the folder for its files, the JVM to measure,
 * and optionally a filter.
 */
public final class Bench {
  static final String SCENARIOS = Scenario.class.getPackageName();

  static final String ON_OPENCL = Launches.class.getName() + "|" + Pooling.class.getName();
  private static final int ROUNDS = 6;

  private Bench() {}

  /** A filter names groups of the comparison, or else the benchmarks of single features. */
  public static void main(String[] args) throws RunnerException, IOException {
    String filter = args.length > 2 ? args[2] : "";
    Comparison comparison = new Comparison(filter);
    if (!comparison.isEmpty()) {
      comparison.run(args[1], Path.of(args[0]));
      return;
    }
    try {
      runFeatures(optionsFor(filter).jvm(args[1]).build());
    } catch (NoBenchmarksException none) {
      System.err.printf(
          "nothing matches %s: name one of %s, or a benchmark class such as Barriers%n",
          Text.quote(filter), Comparison.groups());
      System.exit(2);
    }
  }

  /**
   * One fork of each in turn, several times over, so that a slow spell of the machine falls on all.
   */
  private static void runFeatures(Options options) throws RunnerException {
    Map<String, RunResult> merged = new TreeMap<>();
    for (int round = 1; round <= ROUNDS; round++) {
      System.out.printf("%n# Round %d of %d%n", round, ROUNDS);
      for (RunResult result : new Runner(options).run()) {
        merged.merge(result.getParams().id(), result, Bench::merge);
      }
    }
    System.out.println();
    new Summary(merged.values()).lines().forEach(System.out::println);
  }

  private static ChainedOptionsBuilder optionsFor(String filter) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(filter)
            .exclude(SCENARIOS)
            .forks(1)
            .warmupIterations(3)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(2)
            .measurementTime(TimeValue.seconds(1))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true);
    try {
      OpenClDevice.list();
    } catch (OpenClException unavailable) {
      System.out.println("# Leaving out OpenCL: " + unavailable.getMessage());
      options.exclude(ON_OPENCL);
    }
    return options;
  }

  private static RunResult merge(RunResult first, RunResult second) {
    return new RunResult(
        first.getParams(),
        Stream.of(first, second).flatMap(run -> run.getBenchmarkResults().stream()).toList());
  }
}
