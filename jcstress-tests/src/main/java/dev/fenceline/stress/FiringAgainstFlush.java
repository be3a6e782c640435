package dev.fenceline.stress;

import static dev.fenceline.executor.rig.SteppedSed.inCycle;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedSed;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** The device's reset races with the clock, for one output in a lane and one held back. */
@JCStressTest
@Outcome(id = "12, SUCCEEDED", expect = ACCEPTABLE, desc = "Both fired first")
@Outcome(id = "FF, FAILED", expect = ACCEPTABLE, desc = "Both were flushed, and that is reported")
@Outcome(expect = FORBIDDEN, desc = "An output has two outcomes, or none")
@State
public class FiringAgainstFlush {
  private final TwoActors actors = new TwoActors();
  private final SteppedSed rig = new SteppedSed(1, 1, actors);
  private final SoftwareQueue<Output> queue =
      rig.open(ErrorPolicy.failFast(), inCycle("a", 1), inCycle("a", 2));

  @Actor
  public void resetter() {
    actors.lineUp();
    rig.device.reset();
  }

  @Actor
  public void drain() {
    actors.lineUp();
    rig.device.runToEnd();
  }

  @Arbiter
  public void finish(LL_Result result) {
    result.r1 = rig.outcomes();
    result.r2 = Status.of(queue.record());
  }
}
