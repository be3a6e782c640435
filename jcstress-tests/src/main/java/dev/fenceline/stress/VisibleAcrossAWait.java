package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZI_Result;

/** G2, G9: a command behind a wait, on another hardware queue, sees its source's plain write. */
@JCStressTest
@Outcome(id = "true, 1", expect = ACCEPTABLE, desc = "Ran during the race, and saw the write")
@Outcome(id = "false, 1", expect = ACCEPTABLE, desc = "Was held, and then let go")
@Outcome(expect = FORBIDDEN, desc = "Missed the write, or is held for ever")
@State
public class VisibleAcrossAWait {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 2);
  private int written;
  private int seen = -1;

  public VisibleAcrossAWait() {
    SoftwareQueue<Runnable> source = rig.open("source", 0, 1);
    source.enqueue(() -> written = 1);
    SoftwareQueue<Runnable> target = rig.open("target", 1, 2);
    target.waitFor(source.record());
    target.enqueue(() -> seen = written);
    rig.dispatch(0);
  }

  @Actor
  public void sourceDevice() {
    actors.lineUp();
    rig.hardware(0).tryRunNext();
  }

  @Actor
  public void targetDevice() {
    actors.lineUp();
    rig.step(1);
    rig.step(1);
  }

  @Arbiter
  public void drain(ZI_Result result) {
    result.r1 = seen != -1;
    rig.runDry();
    result.r2 = seen;
  }
}
