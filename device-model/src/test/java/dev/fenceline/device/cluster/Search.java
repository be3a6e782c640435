package dev.fenceline.device.cluster;

import dev.fenceline.queues.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Visits every state that the shipped {@link MemberState}s can reach, breadth first, so the first
 * schedule found for a hazard is a shortest one.
 *
 * <p>A state says how many steps each member has taken, so it can occur at one depth only. That is
 * why the search keeps just two layers.
 */
final class Search {
  /** What a search found: no hazards means safe. */
  record Verdict(Map<Hazard, Schedule> hazards, long states) {
    @Override
    public String toString() {
      return (hazards.isEmpty()
              ? "safe"
              : Text.list(List.copyOf(hazards.keySet()), Integer.MAX_VALUE))
          + " ("
          + states
          + " states)";
    }
  }

  /** The moves that led to a state, last first. */
  private record Trail(int place, @Nullable Trail before) {}

  private static final Trail START = new Trail(-1, null);

  /** About 3 GiB. */
  private static final int MAX_LAYER = 8_000_000;

  private final Problem problem;
  private final Cluster cluster;
  private final Map<Hazard, Schedule> found = new EnumMap<>(Hazard.class);

  private Search(Problem problem) {
    this.problem = problem;
    this.cluster = problem.newCluster();
  }

  static Verdict explore(Problem problem) {
    return new Search(problem).run();
  }

  private Verdict run() {
    long states = 0;
    Map<Snapshot, Trail> layer = Map.of(new Snapshot(cluster), START);
    while (!layer.isEmpty()) {
      states += layer.size();
      Map<Snapshot, Trail> next = new LinkedHashMap<>();
      layer.forEach((state, trail) -> visit(state, trail, next));
      layer = next;
    }
    return new Verdict(found, states);
  }

  private void visit(Snapshot state, Trail trail, Map<Snapshot, Trail> next) {
    state.restore(cluster);
    for (Hazard hazard : Hazard.values()) {
      if (!found.containsKey(hazard) && hazard.isIn(cluster, problem)) {
        found.put(hazard, scheduleOf(trail));
      }
    }
    for (int place = 0; place < cluster.memberStates.size(); place++) {
      MemberState memberState = cluster.memberStates.get(place);
      if (problem.canMove(memberState)) {
        memberState.advance();
        next.putIfAbsent(new Snapshot(cluster), new Trail(place, trail));
        state.restore(cluster);
      }
    }
    if (next.size() > MAX_LAYER) {
      throw new IllegalArgumentException(
          problem + " has over " + MAX_LAYER + " states at one depth: explore fewer members");
    }
  }

  private Schedule scheduleOf(Trail last) {
    Deque<Integer> places = new ArrayDeque<>();
    for (Trail trail = last; trail.before != null; trail = trail.before) {
      places.addFirst(trail.place);
    }
    return new Schedule(problem, List.copyOf(places));
  }
}
