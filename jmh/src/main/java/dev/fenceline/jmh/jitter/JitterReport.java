package dev.fenceline.jmh.jitter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Makes the jitter report from the command line. It takes the file to write, and optionally a saved
 * report. It exits with 1 on a regression, and 2 on bad input.
 */
public final class JitterReport {
  private static final int FORKS = 5;

  private JitterReport() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Report saved;
    try { // First, so that a bad file costs no run, and the output may replace it.
      saved = args.length > 1 && !args[1].isEmpty() ? ReportFile.read(Path.of(args[1])) : null;
    } catch (IllegalArgumentException refused) {
      System.err.println(refused.getMessage());
      System.exit(2);
      return;
    }
    Report report = measure(Case.all(), FORKS, System.out::println);
    ReportFile.write(report, Path.of(args[0]));
    report.table().forEach(System.out::println);
    System.out.println("saved as " + args[0]);
    if (saved != null) {
      List<String> regressions = report.regressionsFrom(saved);
      long common = report.rows().keySet().stream().filter(saved.rows()::containsKey).count();
      System.out.printf(
          "%d regressions in the %d cases that %s has too%n", regressions.size(), common, args[1]);
      regressions.forEach(System.out::println);
      System.exit(regressions.isEmpty() ? 0 : 1);
    }
  }

  /** The cases take turns, so that a slow spell of the machine falls on all. */
  static Report measure(List<Case> cases, int forks, Consumer<String> progress)
      throws IOException, InterruptedException {
    Map<Case, List<Figures>> runs = new LinkedHashMap<>();
    for (int fork = 1; fork <= forks; fork++) {
      progress.accept("round " + fork + " of " + forks);
      for (Case chosen : cases) {
        runs.computeIfAbsent(chosen, key -> new ArrayList<>()).add(Series.fork(chosen));
      }
    }
    Map<Case, Figures> merged = new LinkedHashMap<>();
    runs.forEach((chosen, figures) -> merged.put(chosen, Figures.merge(figures)));
    return new Report(merged);
  }
}
