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

/** Three outputs enter a lane of two as the clock passes the first of them. */
@JCStressTest
@Outcome(id = "1234, SUCCEEDED", expect = ACCEPTABLE, desc = "Each fired once, in order")
@Outcome(id = "1U34, FAILED", expect = ACCEPTABLE, desc = "One was late, and that is reported")
@Outcome(expect = FORBIDDEN, desc = "An output was lost, repeated or reordered")
@State
public class SubmitterAgainstDrain {
  private final TwoActors actors = new TwoActors();
  private final SteppedSed rig = new SteppedSed(1, 2, actors);
  private final SoftwareQueue<Output> queue =
      rig.open(ErrorPolicy.failAtBarrier(), inCycle("a", 1));

  @Actor
  public void submitter() {
    actors.lineUp();
    for (int cycle = 2; cycle <= 4; cycle++) {
      queue.enqueue(inCycle("a", cycle));
      rig.dispatch();
    }
  }

  @Actor
  public void drain() {
    actors.lineUp();
    rig.device.advanceTo(16);
  }

  @Arbiter
  public void finish(LL_Result result) {
    rig.device.runToEnd();
    result.r1 = rig.outcomes();
    result.r2 = Status.of(queue.record());
  }
}
