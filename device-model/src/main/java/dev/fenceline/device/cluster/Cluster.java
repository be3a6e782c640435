package dev.fenceline.device.cluster;

import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** All of a barrier's groups and members. The lists never change, though their elements do. */
final class Cluster {
  private static final int MOST_NAMED = 16;

  final Shape shape;
  final List<Group> groups;

  /** The members are listed group by group, each group with its leader first. */
  final List<MemberState> memberStates;

  Cluster(Shape shape, List<Step> protocol, Parker parker) {
    long[] slots = Phase.newWords(2 * shape.groups());
    Group[] all =
        IntStream.range(0, shape.groups())
            .mapToObj(i -> new Group(shape, i, slots, parker))
            .toArray(Group[]::new);
    Step[] leading = stepsOf(protocol, true, shape);
    Step[] following = stepsOf(protocol, false, shape);
    List<MemberState> made = new ArrayList<>();
    for (int group = 0; group < shape.groups(); group++) {
      for (int rank = 0; rank < shape.members(); rank++) {
        made.add(new MemberState(all, group, rank, rank == 0 ? leading : following));
      }
    }
    this.shape = shape;
    this.groups = List.of(all);
    this.memberStates = List.copyOf(made);
  }

  void wakeAll() {
    groups.forEach(group -> group.phases().forEach(phase -> phase.parkedMembers.wakeAll()));
  }

  /**
   * Returns a line for each step that some members are at, so that a late one is easy to find among
   * many.
   */
  String describeMembers() {
    Map<String, List<MemberState>> byPlace = new LinkedHashMap<>();
    memberStates.forEach(
        memberState ->
            byPlace
                .computeIfAbsent(placeOf(memberState), place -> new ArrayList<>())
                .add(memberState));
    return byPlace.entrySet().stream()
        .map(place -> "\n  " + place.getKey() + ": " + Text.list(place.getValue(), MOST_NAMED))
        .collect(Collectors.joining());
  }

  private static String placeOf(MemberState memberState) {
    int index = memberState.index;
    return index == 0
        ? "before round " + memberState.round + ", counter " + memberState.own.counter.get()
        : "round "
            + memberState.round
            + ", "
            + memberState.steps[index]
            + ", counter "
            + memberState.generation;
  }

  private static Step[] stepsOf(List<Step> protocol, boolean leader, Shape shape) {
    return protocol.stream().filter(step -> step.isTakenBy(leader, shape)).toArray(Step[]::new);
  }
}
