package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.cluster.ClusterBarrier;
import dev.fenceline.device.cluster.Member;
import dev.fenceline.device.cluster.SteppedCluster;
import java.util.List;

/** Two groups go through two rounds as their members fall asleep, and none is left there. */
final class ClusterFallsAsleep extends BlockingRace {
  private final ClusterBarrier barrier = new SteppedCluster(2, 1, parker).barrier;
  private final Member first = barrier.join(0, 0);
  private final Member second = barrier.join(1, 0);

  @Override
  public List<Act> actors() {
    return List.of(() -> passTwiceAndLeave(first), () -> passTwiceAndLeave(second));
  }

  private void passTwiceAndLeave(Member member) throws Exception {
    for (Runnable entry : List.of(journal.step("round 0"), journal.step("round 1"))) {
      entry.run();
      member.await();
    }
    member.close();
  }

  @Override
  public void verify() {
    assertThat(journal.ran).containsExactly("round 0", "round 0", "round 1", "round 1");
  }
}
