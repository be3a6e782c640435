package dev.fenceline.stress;

import static dev.fenceline.executor.rig.SteppedSed.inCycle;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedSed;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Two queues compete for a full lane's credit, as it comes back. */
@JCStressTest
@Outcome(id = "2, 1234", expect = ACCEPTABLE, desc = "The lane never held more than its depth")
@Outcome(expect = FORBIDDEN, desc = "A credit was spent twice, or never came back")
@State
public class CreditsAgainstDrain {
  private final TwoActors actors = new TwoActors();
  private final SteppedSed rig = new SteppedSed(1, 2, actors);
  private final SoftwareQueue<Output> second = rig.open(ErrorPolicy.failFast());

  public CreditsAgainstDrain() {
    rig.open(ErrorPolicy.failFast(), inCycle("a", 1), inCycle("a", 2), inCycle("a", 3));
    rig.dispatch();
  }

  @Actor
  public void submitter() {
    actors.lineUp();
    second.enqueue(inCycle("b", 4));
    rig.dispatch();
  }

  @Actor
  public void drain() {
    actors.lineUp();
    rig.device.advanceTo(8);
  }

  @Arbiter
  public void finish(LL_Result result) {
    rig.device.runToEnd();
    result.r1 = rig.mostInLanes();
    result.r2 = rig.outcomes();
  }
}
