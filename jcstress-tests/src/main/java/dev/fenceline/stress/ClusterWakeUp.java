package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.cluster.Member;
import dev.fenceline.device.cluster.SteppedCluster;
import java.util.concurrent.BrokenBarrierException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A member parks as the last other group arrives on its slot. */
@JCStressTest
@Outcome(id = "RETURNED", expect = ACCEPTABLE, desc = "It saw the phase, or was woken")
@Outcome(expect = FORBIDDEN, desc = "The wake-up was lost")
@State
public class ClusterWakeUp {
  private final TwoActors actors = new TwoActors();
  private final SteppedCluster cluster = new SteppedCluster(2, 1, actors);
  private final Member member = cluster.barrier.join(0, 0);

  @Actor
  public void sleeper(L_Result result) {
    result.r1 = actors.attempt(this::pass);
  }

  @Actor
  public void signaller() {
    actors.actAndLeave(() -> cluster.arrive(1));
  }

  private void pass() throws InterruptedException {
    try {
      member.await();
    } catch (BrokenBarrierException e) {
      throw new IllegalStateException(e);
    }
  }
}
