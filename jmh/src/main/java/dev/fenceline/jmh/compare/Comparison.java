package dev.fenceline.jmh.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.fenceline.jmh.scenarios.NewJvm;
import dev.fenceline.jmh.scenarios.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Measures each of our variants together with all its peers. They take short turns, round after
 * round, and a ratio is taken within a round. A slow spell of the machine then falls on both sides.
 */
public final class Comparison {
  private static final int ROUNDS = 7;

  private final List<Row> rows;

  /** Gets a variant ready, from options that select it. */
  interface Starter {
    Contender start(Variant variant, ChainedOptionsBuilder options)
        throws RunnerException, IOException;
  }

  /** The rows whose group's whole name matches, or all for an empty filter. */
  public Comparison(String filter) {
    rows =
        Rows.all().stream().filter(row -> filter.isEmpty() || row.group().matches(filter)).toList();
  }

  public static List<String> groups() {
    return Rows.all().stream().map(Row::group).distinct().toList();
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  /**
   * Prints every variant's figures and then the table, and leaves that and the chart in a folder.
   */
  public void run(String jvm, Path folder) throws RunnerException, IOException {
    // Several runs are open, though only one is awake.
    System.setProperty("jmh.ignoreLock", "true");
    // A suspended fork would not answer the signal that ends this process.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
    List<Outcome> outcomes =
        measure(
            ROUNDS,
            (variant, options) ->
                variant.scenario() == NewJvm.class
                    ? Contender.startingAfresh(options.jvm(jvm))
                    : new SuspendedFork(options.jvm(jvm), ROUNDS),
            System.out::println);
    List<String> table = Table.of(outcomes);
    table.forEach(System.out::println);
    Files.write(folder.resolve("comparison.md"), table);
    Files.writeString(folder.resolve("comparison.svg"), Chart.of(outcomes));
    System.out.println("saved as comparison.md and comparison.svg in " + folder);
  }

  List<Outcome> measure(int rounds, Starter starter, Consumer<String> progress)
      throws RunnerException, IOException {
    Collection<List<Row>> contests =
        rows.stream()
            .collect(
                groupingBy(row -> List.of(row.group(), row.ours()), LinkedHashMap::new, toList()))
            .values();
    List<Outcome> outcomes = new ArrayList<>();
    for (List<Row> contest : contests) {
      progress.accept(
          "# row %d of %d: %s".formatted(outcomes.size() + 1, rows.size(), contest.get(0).title()));
      Results results = alternate(variantsOf(contest), rounds, starter);
      Table.ofAllPeers(contest, results).forEach(progress);
      contest.forEach(row -> outcomes.add(Outcome.of(row, results)));
    }
    outcomes.sort(Comparator.comparingInt(outcome -> rows.indexOf(outcome.row())));
    return outcomes;
  }

  /** Ours has its turn in the middle of a round, so that no peer's is far from it. */
  private static List<Variant> variantsOf(List<Row> contest) {
    List<Variant> variants =
        contest.stream().flatMap(Row::variants).distinct().collect(toCollection(ArrayList::new));
    Collections.rotate(variants, variants.size() / 2);
    return variants;
  }

  private static Results alternate(List<Variant> variants, int rounds, Starter starter)
      throws RunnerException, IOException {
    List<Contender> contenders = new ArrayList<>();
    try {
      for (Variant variant : variants) {
        contenders.add(starter.start(variant, optionsFor(variant)));
      }
      for (int round = 0; round < rounds; round++) {
        for (Contender contender : contenders) {
          contender.takeTurn();
        }
      }
      Map<Variant, List<IterationResult>> turns = new HashMap<>();
      for (int i = 0; i < variants.size(); i++) {
        turns.put(variants.get(i), contenders.get(i).results());
      }
      return (variant, figure) ->
          requireNonNull(turns.get(variant)).stream().mapToDouble(figure::of).toArray();
    } finally {
      for (Contender contender : contenders) {
        contender.close();
      }
    }
  }

  static ChainedOptionsBuilder optionsFor(Variant variant) {
    return variant.select(
        new OptionsBuilder()
            .forks(1)
            .warmupIterations(Iterations.toWarmUp(variant))
            .warmupTime(Iterations.WARM_UP_TIME)
            .measurementTime(Iterations.timeOfATurn(variant))
            .jvmArgs(variant.heapOptions())
            .addProfiler(Usage.class)
            .timeUnit(TimeUnit.MICROSECONDS)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT));
  }
}
