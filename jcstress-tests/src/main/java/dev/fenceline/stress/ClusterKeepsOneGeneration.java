package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZII_Result;

/** A follower loads the counter as its leader goes on to store the next. */
@JCStressTest
@Outcome(id = "false, 2, 2", expect = ACCEPTABLE, desc = "All were on one generation in each round")
@Outcome(expect = FORBIDDEN, desc = "Split")
@State
public class ClusterKeepsOneGeneration {
  private final CrossedCluster crossed = new CrossedCluster();

  /** Plays both leaders, so that they can run ahead of the followers. */
  @Actor
  public void leaders() {
    crossed.cluster.play(2, CrossedCluster.NOTHING, 0, 2);
  }

  @Actor
  public void followers() {
    crossed.cluster.play(2, CrossedCluster.NOTHING, 1, 3);
  }

  @Arbiter
  public void check(ZII_Result result) {
    crossed.report(result);
  }
}
