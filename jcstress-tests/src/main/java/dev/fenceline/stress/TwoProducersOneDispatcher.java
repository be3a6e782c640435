package dev.fenceline.stress;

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

/** Two producers each submit an output for one channel and timestamp, and have it placed. */
@JCStressTest
@Outcome(
    id = {"1<0>2<1>, r2", "2<0>1<1>, r1"},
    expect = ACCEPTABLE,
    desc = "Each got a lane of its own, and the later replaced the earlier")
@Outcome(expect = FORBIDDEN, desc = "They shared a lane, or one was not placed")
@State
public class TwoProducersOneDispatcher {
  private final TwoActors actors = new TwoActors();
  private final SteppedSed rig = new SteppedSed(2, 2, actors);
  private final SoftwareQueue<Output> first = rig.open(ErrorPolicy.failFast());
  private final SoftwareQueue<Output> second = rig.open(ErrorPolicy.failFast());

  @Actor
  public void one() {
    submit(first, 1);
  }

  @Actor
  public void other() {
    submit(second, 2);
  }

  @Arbiter
  public void finish(LL_Result result) {
    result.r1 = rig.placements();
    rig.device.runToEnd();
    result.r2 = rig.outcomes();
  }

  private void submit(SoftwareQueue<Output> queue, int data) {
    actors.lineUp();
    queue.enqueue(new Output("a", 8, 0, data));
    rig.device.advanceBy(0);
  }
}
