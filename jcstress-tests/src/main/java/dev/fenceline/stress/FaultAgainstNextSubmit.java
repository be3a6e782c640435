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
import org.openjdk.jcstress.infra.results.LLL_Result;

/** G7: an enqueue races with the underflow before it. It throws or is skipped, and never fires. */
@JCStressTest
@Outcome(id = "FAILED, U, 0", expect = ACCEPTABLE, desc = "The enqueue threw the fault")
@Outcome(
    id = "RETURNED, U, 1",
    expect = ACCEPTABLE,
    desc = "It was accepted, and counted as skipped")
@Outcome(expect = FORBIDDEN, desc = "It fired behind a fault, or vanished")
@State
public class FaultAgainstNextSubmit {
  private final TwoActors actors = new TwoActors();
  private final SteppedSed rig = new SteppedSed(1, 2, actors);
  private final SoftwareQueue<Output> queue = rig.open(ErrorPolicy.failFast(), inCycle("a", 0));

  @Actor
  public void producer(LLL_Result result) {
    result.r1 =
        actors.attempt(
            () -> {
              TwoActors.pauseUpTo(TwoActors.AN_EXCEPTION);
              queue.enqueue(inCycle("a", 1));
            });
  }

  @Actor
  public void worker() {
    actors.actAndLeave(rig::dispatch);
  }

  @Arbiter
  public void finish(LLL_Result result) {
    rig.device.runToEnd();
    result.r2 = rig.outcomes();
    result.r3 = queue.stats().skipped();
  }
}
