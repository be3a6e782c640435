package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.cluster.ClusterBarrier;
import dev.fenceline.device.cluster.Member;
import dev.fenceline.device.cluster.SteppedCluster;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;

/** A break reaches two members on their way to sleep, while a third never comes. */
final class BreakAgainstSleepers extends BlockingRace {
  private final ClusterBarrier barrier = new SteppedCluster(3, 1, parker).barrier;
  private final Member first = barrier.join(0, 0);
  private final Member second = barrier.join(1, 0);
  private final Member absent = barrier.join(2, 0);
  private final Runnable refused = journal.step("refused");

  @Override
  public List<Act> actors() {
    return List.of(absent::close, () -> pass(first), () -> pass(second));
  }

  private void pass(Member member) throws InterruptedException {
    try {
      member.await();
    } catch (BrokenBarrierException expected) {
      refused.run();
    }
  }

  @Override
  public void verify() {
    assertThat(journal.ran).containsExactly("refused", "refused");
  }
}
