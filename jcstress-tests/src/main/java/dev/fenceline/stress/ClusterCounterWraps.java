package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZII_Result;

/** The counter goes from 3 to 0 and on, and each slot's phase comes back to where it began. */
@JCStressTest
@Outcome(id = "false, 2, 2", expect = ACCEPTABLE, desc = "Six rounds leave the counters at 2")
@Outcome(expect = FORBIDDEN, desc = "A wrong counter")
@State
public class ClusterCounterWraps {
  private final CrossedCluster crossed = new CrossedCluster();

  @Actor
  public void first() {
    crossed.playFirstHalf(6, CrossedCluster.NOTHING);
  }

  @Actor
  public void second() {
    crossed.playSecondHalf(6, CrossedCluster.NOTHING);
  }

  @Arbiter
  public void check(ZII_Result result) {
    crossed.report(result);
  }
}
