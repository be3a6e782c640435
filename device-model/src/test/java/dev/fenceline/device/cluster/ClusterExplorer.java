package dev.fenceline.device.cluster;

import java.util.List;
import java.util.function.Consumer;

/**
 * The explorer's command. With a problem, as in {@code SWAPPED 2x2 1}, it prints the verdict and a
 * shortest schedule for each hazard. With a schedule after that, it replays the schedule.
 */
public final class ClusterExplorer {
  private static final int PROBLEM_WORDS = 3;

  private ClusterExplorer() {}

  public static void main(String[] args) {
    try {
      run(List.of(args), System.out::println);
    } catch (IllegalArgumentException refused) {
      System.err.println(refused.getMessage());
      System.exit(2);
    }
  }

  static void run(List<String> words, Consumer<String> out) {
    int split = Math.min(words.size(), PROBLEM_WORDS);
    Problem problem = Problem.parse(String.join(" ", words.subList(0, split)));
    if (words.size() == split) {
      explore(problem, out);
    } else {
      Schedule schedule =
          Schedule.parse(problem, String.join(" ", words.subList(split, words.size())));
      out.accept("hazards at the end: " + schedule.replay(out));
    }
  }

  private static void explore(Problem problem, Consumer<String> out) {
    Search.Verdict verdict = Search.explore(problem);
    out.accept(problem + ": " + verdict);
    verdict
        .hazards()
        .forEach(
            (hazard, schedule) -> {
              out.accept("\n" + hazard + ", in " + schedule.places().size() + " moves:");
              schedule.replay(out);
              out.accept("to replay: " + problem + " " + schedule);
            });
  }
}
