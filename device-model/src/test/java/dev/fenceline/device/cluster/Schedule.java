package dev.fenceline.device.cluster;

import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Who takes each step, from the start.
 *
 * @param places each a member's index in {@link Cluster#memberStates}
 */
record Schedule(Problem problem, List<Integer> places) {
  /** Reads what {@link #toString} writes. */
  static Schedule parse(Problem problem, String text) {
    Map<String, Integer> known = new HashMap<>();
    for (int place = 0; place < problem.shape().size(); place++) {
      known.put(nameOf(problem, place), place);
    }
    List<Integer> places = new ArrayList<>();
    for (String name : text.split(",", -1)) {
      Integer place = known.get(name);
      if (place == null) {
        throw new IllegalArgumentException(
            "%s is no member of a %s cluster: write group.rank, with commas between, as in 0.0,1.0"
                .formatted(Text.quote(name), problem.shape()));
      }
      places.add(place);
    }
    return new Schedule(problem, places);
  }

  /** Takes the steps on a new cluster, telling each, and returns what is wrong at the end. */
  List<Hazard> replay(Consumer<String> narrator) {
    Cluster cluster = problem.newCluster();
    int number = 0;
    for (int place : places) {
      MemberState memberState = cluster.memberStates.get(place);
      String move =
          "%3d. %s, round %d: %s"
              .formatted(++number, memberState, memberState.round, memberState.next());
      if (!problem.canMove(memberState)) {
        throw new IllegalArgumentException(
            "this move is not open, so the schedule is for another problem: " + move.strip());
      }
      boolean loads = memberState.next() == Step.LOAD;
      memberState.advance();
      narrator.accept(loads ? move + " = " + memberState.generation : move);
    }
    narrator.accept("ends with" + cluster.describeMembers());
    return Stream.of(Hazard.values()).filter(hazard -> hazard.isIn(cluster, problem)).toList();
  }

  @Override
  public String toString() {
    return places.stream().map(place -> nameOf(problem, place)).collect(Collectors.joining(","));
  }

  private static String nameOf(Problem problem, int place) {
    int members = problem.shape().members();
    return place / members + "." + place % members;
  }
}
