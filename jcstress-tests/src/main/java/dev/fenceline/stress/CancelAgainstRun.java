package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** G7: a cancel races with the device for a command. The event and the count tell who won. */
@JCStressTest
@Outcome(id = "1, 0, SUCCEEDED", expect = ACCEPTABLE, desc = "It ran")
@Outcome(id = "0, 1, FAILED", expect = ACCEPTABLE, desc = "It was skipped")
@Outcome(expect = FORBIDDEN, desc = "Both, neither, or wrongly reported")
@State
public class CancelAgainstRun {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);
  private final Event event;
  private int ran;

  public CancelAgainstRun() {
    queue.enqueue(() -> ran++);
    event = queue.record();
    rig.dispatch(0);
  }

  @Actor
  public void canceller() {
    actors.lineUp();
    queue.cancel();
  }

  @Actor
  public void device() {
    actors.lineUp();
    TwoActors.pauseUpTo(TwoActors.AN_EXCEPTION);
    rig.hardware(0).tryRunNext();
  }

  @Arbiter
  public void check(LLL_Result result) {
    rig.runDry();
    result.r1 = ran;
    result.r2 = queue.stats().skipped();
    result.r3 = Status.of(event);
  }
}
