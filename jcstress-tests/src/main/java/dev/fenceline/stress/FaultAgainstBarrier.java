package dev.fenceline.stress;

import static dev.fenceline.executor.rig.SteppedSed.inCycle;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedSed;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** G7: a synchronize races with a collision, which is found only as it fires. */
@JCStressTest
@Outcome(id = "FAILED", expect = ACCEPTABLE, desc = "It threw the fault")
@Outcome(expect = FORBIDDEN, desc = "It returned, or sleeps")
@State
public class FaultAgainstBarrier {
  private final TwoActors actors = new TwoActors();
  private final SteppedSed rig = new SteppedSed(2, 1, actors);
  private final SoftwareQueue<Output> queue =
      rig.open(ErrorPolicy.failAtBarrier(), inCycle("a", 1), Output.off("a", 9));

  public FaultAgainstBarrier() {
    rig.dispatch();
  }

  @Actor
  public void synchronizer(L_Result result) {
    result.r1 = actors.attempt(queue::synchronize);
  }

  @Actor
  public void drain() {
    actors.actAndLeave(rig.device::runToEnd);
  }
}
