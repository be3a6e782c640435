package dev.fenceline.jmh.jitter;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One row of the report. */
record Case(Operation operation, Start start, int repetitions) {
  private static final List<Integer> SIZES = List.of(80, 800, 1_000_000);

  /** A warm-up shows in the first calls, so only the shortest series is run after one. */
  static List<Case> all() {
    List<Case> cases = new ArrayList<>();
    for (Operation operation : Operation.values()) {
      SIZES.forEach(size -> cases.add(new Case(operation, Start.COLD, size)));
      if (operation.usesAQueue()) {
        cases.add(new Case(operation, Start.REHEARSED, SIZES.get(0)));
        cases.add(new Case(operation, Start.WARMED, SIZES.get(0)));
      }
    }
    return cases;
  }

  static Case from(List<String> words) {
    return new Case(
        Operation.valueOf(words.get(0).toUpperCase(Locale.ROOT)),
        Start.valueOf(words.get(1).toUpperCase(Locale.ROOT)),
        Integer.parseInt(words.get(2)));
  }

  List<String> words() {
    return Stream.of(operation, start, repetitions)
        .map(word -> word.toString().toLowerCase(Locale.ROOT))
        .toList();
  }

  Case noiseFloor() {
    return new Case(Operation.EMPTY, Start.COLD, repetitions);
  }

  @Override
  public String toString() {
    return String.join(" ", words());
  }
}
