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
 * Runs one fork of each entrant in turn, several times over. A row's entrants run within seconds of
 * each other, and ratios are taken within a round, so that a slow spell of the machine falls on
 * both sides.
 */
public final class Comparison {
  private static final int ROUNDS = 3;
  private static final TimeValue ITERATION = TimeValue.milliseconds(400);

  /** A growing heap would charge whoever allocates for the first touch of each page. */
  private static final String[] HEAP = {"-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"};

  private final List<Row> rows;
  private final Map<Entrant, List<RunResult>> runs = new LinkedHashMap<>();

  /** The rows whose group's whole name matches, or all for an empty filter. */
  public Comparison(String filter) {
    rows =
        Targets.all().stream()
            .filter(row -> filter.isEmpty() || row.group().matches(filter))
            .toList();
    rows.stream()
        .flatMap(Row::entrants)
        .forEach(entrant -> runs.putIfAbsent(entrant, new ArrayList<>()));
  }

  public static List<String> groups() {
    return Targets.all().stream().map(Row::group).distinct().toList();
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  /** Prints its progress and its tables, and leaves them and the chart in a folder. */
  public void run(String jvm, Path folder) throws RunnerException, IOException {
    for (int round = 1; round <= ROUNDS; round++) {
      String title = "round " + round + " of " + ROUNDS + ", ";
      runRound(
          options ->
              options
                  .jvm(jvm)
                  .jvmArgs(HEAP)
                  .forks(1)
                  .warmupTime(ITERATION)
                  .measurementIterations(2)
                  .measurementTime(ITERATION),
          progress -> System.out.println(title + progress));
    }
    Table.ofAllPeers(rows, this::figures).forEach(System.out::println);
    table().forEach(System.out::println);
    Files.write(folder.resolve("comparison.md"), table());
    Files.writeString(folder.resolve("comparison.svg"), chart());
    System.out.println("saved as comparison.md and comparison.svg in " + folder);
  }

  void runRound(UnaryOperator<ChainedOptionsBuilder> length, Consumer<String> progress)
      throws RunnerException {
    int done = 0;
    for (Map.Entry<Entrant, List<RunResult>> entrant : runs.entrySet()) {
      progress.accept(++done + " of " + runs.size() + ": " + entrant.getKey());
      ChainedOptionsBuilder options =
          new OptionsBuilder()
              .warmupIterations(WarmUps.iterationsFor(entrant.getKey()))
              .addProfiler(Usage.class)
              .timeUnit(TimeUnit.MICROSECONDS)
              .shouldFailOnError(true)
              .verbosity(VerboseMode.SILENT);
      entrant
          .getValue()
          .add(new Runner(entrant.getKey().select(length.apply(options)).build()).runSingle());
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
