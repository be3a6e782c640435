package dev.fenceline.jmh.jitter;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The figures of each case, and their comparison with an earlier report's. */
record Report(Map<Case, Figures> rows) {
  /** Two reports of one build differ by less on a noisy machine. */
  private static final int FACTOR = 3;

  private static final List<String> WATCHED = List.of("first", "mean", "p99.9");

  /** A shorter series's mean is decided by one preemption, and its p99.9 is its maximum. */
  private static final int FEWEST_FOR_TAILS = 10_000;

  List<String> table() {
    Stream<String> head = Stream.of(line("times in ns", Figures.NAMES));
    return Stream.concat(
            head,
            rows.entrySet().stream()
                .map(row -> line(row.getKey().toString(), row.getValue().values())))
        .toList();
  }

  /**
   * A figure has regressed if it exceeds the saved one, plus this run's noise floor, three times
   * over.
   */
  List<String> regressionsFrom(Report saved) {
    List<String> found = new ArrayList<>();
    rows.forEach(
        (chosen, now) -> {
          Figures before = saved.rows.get(chosen);
          Figures floor = rows.get(chosen.noiseFloor());
          if (before == null || floor == null || chosen.operation() == Operation.EMPTY) {
            return;
          }
          for (String name :
              chosen.repetitions() < FEWEST_FOR_TAILS ? WATCHED.subList(0, 1) : WATCHED) {
            int i = Figures.NAMES.indexOf(name);
            if (now.values().get(i) / FACTOR - floor.values().get(i) > before.values().get(i)) {
              found.add(
                  "%s: %s was %s ns, and is %s ns"
                      .formatted(chosen, name, before.values().get(i), now.values().get(i)));
            }
          }
        });
    return found;
  }

  private static String line(String title, List<?> cells) {
    return "%-26s".formatted(title)
        + cells.stream().map("%12s"::formatted).collect(Collectors.joining());
  }
}
