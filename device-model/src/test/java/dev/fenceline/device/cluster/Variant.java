package dev.fenceline.device.cluster;

import static dev.fenceline.device.cluster.Step.ARRIVE_AFTER;
import static dev.fenceline.device.cluster.Step.ARRIVE_BEFORE;
import static dev.fenceline.device.cluster.Step.LOAD;
import static dev.fenceline.device.cluster.Step.STORE;
import static dev.fenceline.device.cluster.Step.WAIT_AFTER;
import static dev.fenceline.device.cluster.Step.WAIT_BEFORE;

import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The shipped protocol, and others made by moving, dropping or repeating its own steps. */
enum Variant {
  SHIPPED(steps -> {}),

  /** The original bug: the counter is loaded after the local barrier. */
  SWAPPED(
      steps -> {
        steps.remove(LOAD);
        steps.add(steps.indexOf(WAIT_BEFORE) + 1, LOAD);
      }),

  NO_STEP_2(steps -> steps.removeAll(List.of(ARRIVE_BEFORE, WAIT_BEFORE))),
  NO_STEP_6(steps -> steps.removeAll(List.of(ARRIVE_AFTER, WAIT_AFTER))),

  /** The counter rises twice a round, so it always picks slot 0 and its parity alternates. */
  ONE_SLOT(steps -> steps.addAll(steps.indexOf(STORE) + 1, List.of(LOAD, STORE)));

  @SuppressWarnings("ImmutableEnumChecker") // Only the constructor changes it.
  private final List<Step> steps = new ArrayList<>(Step.PROTOCOL);

  Variant(Consumer<List<Step>> edit) {
    edit.accept(steps);
  }

  Cluster newCluster(Shape shape) {
    return new Cluster(shape, steps, SystemParker.INSTANCE);
  }
}
