package dev.fenceline.jmh;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;

/** One line for each scenario that was run, with its peer if it has one. */
final class Summary {
  private final Collection<RunResult> results;

  Summary(Collection<RunResult> results) {
    this.results = results;
  }

  List<String> lines() {
    return Stream.of(
            runsOf("watched").findFirst().map(run -> rate("1 producer under a watchdog", run)),
            runsOf("rescue").findFirst().map(Summary::rescue),
            joined(runsOf("observe").map(Summary::observed), "a no-op, observed by: "),
            runsOf("correlate").findFirst().map(Summary::correlation),
            placement("8"),
            placement("64"),
            joined(runsOf("analyse").map(Summary::analysis), "lane analysis: "),
            joined(
                runsOf("cluster").map(run -> round(run, "shape")), "a round of ClusterBarrier: "),
            joined(runsOf("cyclicBarrier").map(run -> round(run, "threads")), "of CyclicBarrier: "),
            joined(runsOf("phaser").map(run -> round(run, "threads")), "of Phaser: "),
            runOf("launch", "burst", 20).map(Summary::launches),
            runOf("launch", "burst", Launcher.BURST).map(Summary::launches),
            launchBesideAFlood(),
            runsOf("acquireAndRelease").findFirst().map(run -> nanos("a pooled buffer", run)),
            runsOf("createTouchAndRelease").findFirst().map(run -> nanos("a new cl_mem", run)))
        .flatMap(Optional::stream)
        .toList();
  }

  private static String rate(String title, RunResult run) {
    return format(
        "no-ops, %s: %.0f +- %.0f M/s", title, score(run), run.getPrimaryResult().getScoreError());
  }

  private static String nanos(String title, RunResult run) {
    return format("%s: %.0f +- %.0f ns", title, score(run), run.getPrimaryResult().getScoreError());
  }

  private static String rescue(RunResult run) {
    return format(
        "a failing enqueue to the start of its rescue: median %.0f us, p99 %.0f us",
        percentile(run, 50), percentile(run, 99));
  }

  private Optional<String> placement(String lanes) {
    List<RunResult> runs =
        runsOf("place").filter(run -> lanes.equals(run.getParams().getParam("lanes"))).toList();
    double nextLane =
        runs.stream()
            .filter(run -> ArbiterKind.NEXT_LANE.name().equals(run.getParams().getParam("arbiter")))
            .mapToDouble(Summary::score)
            .findFirst()
            .orElse(Double.NaN);
    return joined(
        runs.stream().map(run -> placement(run, nextLane)), "a placement on " + lanes + " lanes: ");
  }

  private static String placement(RunResult run, double nextLane) {
    return format(
        "%s %.1f +- %.1f ns, %.2fx, %.4f bytes",
        run.getParams().getParam("arbiter"),
        score(run),
        run.getPrimaryResult().getScoreError(),
        score(run) / nextLane,
        counter(run, "bytes") / counter(run, "placements"));
  }

  private static String observed(RunResult run) {
    return format(
        "%s %.1f +- %.1f ns",
        run.getParams().getParam("observer"), score(run), run.getPrimaryResult().getScoreError());
  }

  /** Forks can differ a thousandfold, and the quick ones would swamp a pooled figure. */
  private static String correlation(RunResult run) {
    return forksOf(run)
        .map(Summary::correlationInOneFork)
        .collect(Collectors.joining(System.lineSeparator()));
  }

  private static String correlationInOneFork(RunResult run) {
    double pairs = counter(run, "pairs");
    return format(
        "%.0f correlations of a pair, in %.2f ms each: a device +- %.0f ns on average, and %.1f%% within 1 us; a pair +- %.0f ns, and %.1f%% within 2 us",
        pairs,
        score(run),
        counter(run, "deviceNanos") / pairs,
        100 * counter(run, "devicesWithinOneMicro") / pairs,
        counter(run, "pairNanos") / pairs,
        100 * counter(run, "pairsWithinTwoMicros") / pairs);
  }

  private static String analysis(RunResult run) {
    return format(
        "%s outputs %.0f +- %.0f ms",
        run.getParams().getParam("size"), score(run), run.getPrimaryResult().getScoreError());
  }

  private static String round(RunResult run, String size) {
    return format(
        "%s threads and %s busy ones %.0f +- %.0f ns",
        run.getParams().getParam(size),
        run.getParams().getParam("busyThreads"),
        score(run),
        run.getPrimaryResult().getScoreError());
  }

  private static String launches(RunResult run) {
    String title =
        format(
            "OpenCL launches a millisecond, %s to a synchronize: ",
            run.getParams().getParam("burst"));
    return Stream.of("fenceline", "exclusive", "graph", "rawWithEvents", "raw")
        .map(way -> launches(run, way))
        .collect(Collectors.joining("; ", title, ""));
  }

  private static String launches(RunResult run, String way) {
    DoubleSummaryStatistics forks =
        forksOf(run)
            .mapToDouble(fork -> counter(fork, "rawWithEvents") / counter(fork, way))
            .summaryStatistics();
    return format(
        "%s %.0f, %.2fx (forks %.2f to %.2f)",
        way,
        1e6 * counter(run, "launches") / counter(run, way),
        counter(run, "rawWithEvents") / counter(run, way),
        forks.getMin(),
        forks.getMax());
  }

  private Optional<String> launchBesideAFlood() {
    return runOf("launchBesideAFlood", "way", Launches.Way.FENCELINE)
        .flatMap(
            ours ->
                runOf("launchBesideAFlood", "way", Launches.Way.RAW)
                    .map(
                        peer ->
                            format(
                                "a launch and synchronize beside a flood: median %.0f us, p99 %.0f us; clFinish %.0f us, p99 %.0f us; %.0fx",
                                percentile(ours, 50),
                                percentile(ours, 99),
                                percentile(peer, 50),
                                percentile(peer, 99),
                                percentile(peer, 50) / percentile(ours, 50))));
  }

  private static Optional<String> joined(Stream<String> parts, String title) {
    return parts.reduce((first, second) -> first + "; " + second).map(title::concat);
  }

  private static Stream<RunResult> forksOf(RunResult run) {
    return run.getBenchmarkResults().stream()
        .map(fork -> new RunResult(run.getParams(), List.of(fork)));
  }

  private static double counter(RunResult run, String name) {
    return requireNonNull(run.getSecondaryResults().get(name), name).getScore();
  }

  private Optional<RunResult> runOf(String method, String parameter, Object value) {
    return runsOf(method)
        .filter(run -> value.toString().equals(run.getParams().getParam(parameter)))
        .findFirst();
  }

  private Stream<RunResult> runsOf(String method) {
    return results.stream().filter(run -> run.getParams().getBenchmark().endsWith("." + method));
  }

  private static double score(RunResult run) {
    return run.getPrimaryResult().getScore();
  }

  private static double percentile(RunResult run, double rank) {
    return run.getPrimaryResult().getStatistics().getPercentile(rank);
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation would be a dependency of its own.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
