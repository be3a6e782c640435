package dev.fenceline.jmh.compare;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.scenarios.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs one fork of each entrant in turn, several times over. The first round is also a heat, which
 * drops the peers that are far from the best. Most of a row's entrants run within seconds of each
 * other, and ratios are taken within a round, so that a slow spell of the machine falls on both
 * sides.
 */
public final class Comparison {
  private static final int ROUNDS = 3;
  private static final TimeValue ITERATION = TimeValue.milliseconds(400);

  private final Map<Entrant, List<RunResult>> runs = new LinkedHashMap<>();
  private List<Row> rows;

  /** The rows whose group's whole name matches, or all for an empty filter. */
  public Comparison(String filter) {
    rows =
        Targets.all().stream()
            .filter(row -> filter.isEmpty() || row.group().matches(filter))
            .toList();
  }

  public static List<String> groups() {
    return Targets.all().stream().map(Row::group).distinct().toList();
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  /** Prints its progress and its tables, and leaves them and the chart in a folder. */
  public void run(String jvm, Path folder) throws RunnerException, IOException {
    List<Row> withAllPeers = rows;
    for (int round = 1; round <= ROUNDS; round++) {
      String title = "round " + round + " of " + ROUNDS + ", ";
      runRound(
          options -> options.jvm(jvm).forks(1).warmupTime(ITERATION).measurementTime(ITERATION),
          progress -> System.out.println(title + progress));
    }
    Table.ofAllPeers(withAllPeers, this::figures).forEach(System.out::println);
    table().forEach(System.out::println);
    Files.write(folder.resolve("comparison.md"), table());
    Files.writeString(folder.resolve("comparison.svg"), chart());
    System.out.println("saved as comparison.md and comparison.svg in " + folder);
  }

  void runRound(UnaryOperator<ChainedOptionsBuilder> length, Consumer<String> progress)
      throws RunnerException {
    boolean isHeat = runs.isEmpty();
    List<Entrant> entrants = rows.stream().flatMap(Row::entrants).distinct().toList();
    for (Entrant entrant : entrants) {
      progress.accept(entrants.indexOf(entrant) + 1 + " of " + entrants.size() + ": " + entrant);
      ChainedOptionsBuilder options =
          new OptionsBuilder()
              .warmupIterations(Iterations.toWarmUp(entrant))
              .measurementIterations(Iterations.toMeasure(entrant))
              .jvmArgs(entrant.heapOptions())
              .addProfiler(Usage.class)
              .timeUnit(TimeUnit.MICROSECONDS)
              .shouldFailOnError(true)
              .verbosity(VerboseMode.SILENT);
      RunResult result = new Runner(entrant.select(length.apply(options)).build()).runSingle();
      runs.computeIfAbsent(entrant, first -> new ArrayList<>()).add(result);
    }
    if (isHeat) {
      rows = rows.stream().map(row -> row.afterTheHeat(this::figures)).toList();
    }
  }

  List<String> table() {
    return Table.of(outcomes(), this::figures);
  }

  String chart() {
    return Chart.of(outcomes());
  }

  private List<Outcome> outcomes() {
    return rows.stream().map(row -> Outcome.of(row, this::figures)).toList();
  }

  private double[] figures(Entrant entrant, Figure figure) {
    return requireNonNull(runs.get(entrant)).stream().mapToDouble(figure::of).toArray();
  }
}
