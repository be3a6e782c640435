package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.cluster.ClusterBarrier;
import dev.fenceline.device.cluster.Member;
import java.util.concurrent.BrokenBarrierException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.IIII_Result;

/** Plain stores cross a slot one way and a local barrier the other, through the public API. */
@JCStressTest
@Outcome(id = "1, 1, 2, 2", expect = ACCEPTABLE, desc = "Each saw the other's stores")
@Outcome(expect = FORBIDDEN, desc = "A store from before a barrier was not seen after it")
@State
public class VisibleAcrossACluster {
  private final ClusterBarrier twoGroups = ClusterBarrier.of(2, 1);
  private final ClusterBarrier oneGroup = ClusterBarrier.of(1, 2);

  // Each actor writes its own element.
  private final int[] beforeTheSlot = new int[2];
  private final int[] beforeTheLocal = new int[2];

  @Actor
  public void first(IIII_Result result) {
    result.r1 = exchange(twoGroups.join(0, 0), beforeTheSlot, 0, 1);
    result.r3 = exchange(oneGroup.join(0, 0), beforeTheLocal, 0, 2);
  }

  @Actor
  public void second(IIII_Result result) {
    result.r2 = exchange(twoGroups.join(1, 0), beforeTheSlot, 1, 1);
    result.r4 = exchange(oneGroup.join(0, 1), beforeTheLocal, 1, 2);
  }

  private static int exchange(Member member, int[] cells, int own, int value) {
    cells[own] = value;
    try {
      member.await();
    } catch (InterruptedException | BrokenBarrierException e) {
      throw new IllegalStateException(e);
    }
    return cells[1 - own];
  }
}
