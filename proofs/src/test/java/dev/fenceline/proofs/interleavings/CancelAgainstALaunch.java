package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * A cancel meets a launch between two nodes. The second never runs, and the launch fails and
 * settles.
 */
final class CancelAgainstALaunch extends Race {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final SoftwareQueue<Runnable> queue = rig.open("q", 0, 4);
  private final Event launched;

  CancelAgainstALaunch() {
    Graph.Builder<Runnable, String> nodes = Graph.builder("hop");
    nodes.add(journal.step("second"), nodes.add(journal.step("first")).pinnedTo(1));
    launched = nodes.build().launch(queue, "");
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.step(1), queue::cancel);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).doesNotContain("second");
    assertThat(launched.settled().isComplete()).isTrue();
    assertThat(launched.failure()).isPresent();
    assertThat(rig.executor.isHealthy()).isTrue();
  }
}
