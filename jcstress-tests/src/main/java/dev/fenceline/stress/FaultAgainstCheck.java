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

/** G7: the placement check races with a sequence error, behind an output that never fires. */
@JCStressTest
@Outcome(id = "FAILED", expect = ACCEPTABLE, desc = "It threw the fault")
@Outcome(expect = FORBIDDEN, desc = "It returned, or sleeps")
@State
public class FaultAgainstCheck {
  private final TwoActors actors = new TwoActors();
  private final SteppedSed rig = new SteppedSed(1, 2, actors);
  private final SoftwareQueue<Output> queue =
      rig.open(ErrorPolicy.failFast(), inCycle("a", 2), inCycle("b", 1));

  @Actor
  public void checker(L_Result result) {
    result.r1 = actors.attempt(queue::awaitConsumed);
  }

  @Actor
  public void worker() {
    actors.actAndLeave(() -> rig.device.advanceBy(0));
  }
}
