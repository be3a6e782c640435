package dev.fenceline.stress;

import static dev.fenceline.executor.rig.SteppedSed.inCycle;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedSed;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** G7: a queue's reset races with a fault. It returns that, or leaves it latched. */
@JCStressTest
@Outcome(id = "true, SUCCEEDED, FAILED", expect = ACCEPTABLE, desc = "The reset returned the fault")
@Outcome(id = "false, FAILED, FAILED", expect = ACCEPTABLE, desc = "The fault is still latched")
@Outcome(expect = FORBIDDEN, desc = "The reset wiped out a fault that nobody saw")
@State
public class FaultAgainstReset {
  private final TwoActors actors = new TwoActors();
  private final SteppedSed rig = new SteppedSed(2, 1, actors);
  private final SoftwareQueue<Output> queue =
      rig.open(ErrorPolicy.failFast(), inCycle("a", 1), Output.off("a", 9));
  private final Event older = queue.record();

  public FaultAgainstReset() {
    rig.dispatch();
  }

  @Actor
  public void resetter(LLL_Result result) {
    actors.lineUp();
    TwoActors.pauseUpTo(TwoActors.AN_EXCEPTION);
    result.r1 = queue.reset().isPresent();
  }

  @Actor
  public void drain() {
    actors.lineUp();
    rig.device.runToEnd();
  }

  @Arbiter
  public void finish(LLL_Result result) {
    result.r2 = Status.of(queue.record());
    result.r3 = Status.of(older);
  }
}
