package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** Two branches of a launch end at once. The node behind both runs once, and the launch ends. */
final class BranchesAgainstEachOther extends Race {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final Event launched;

  BranchesAgainstEachOther() {
    Graph.Builder<Runnable, String> nodes = Graph.builder("join");
    nodes.add(
        journal.step("last"),
        nodes.add(journal.step("branch")).pinnedTo(0),
        nodes.add(journal.step("branch")).pinnedTo(1));
    launched = nodes.build().launch(rig.open("q", 0, 4), "");
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.step(0), () -> rig.step(1));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactly("branch", "branch", "last");
    assertThat(launched.isComplete()).isTrue();
  }
}
