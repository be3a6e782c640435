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

/** G2: a plain write before an enqueue is seen by the command, also on the path with no signal. */
@JCStressTest
@Outcome(id = "true, 1", expect = ACCEPTABLE, desc = "Ran during the race, and saw the write")
@Outcome(id = "false, 1", expect = ACCEPTABLE, desc = "Ran afterwards")
@Outcome(expect = FORBIDDEN, desc = "Missed the write")
@State
public class VisibleToTheCommand {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 2);
  private int input;
  private int seen = -1;

  @Actor
  public void producer() {
    queue.enqueue(() -> {});
    actors.lineUp();
    input = 1;
    queue.enqueue(() -> seen = input);
  }

  @Actor
  public void device() {
    actors.lineUp();
    rig.step(0);
    rig.step(0);
  }

  @Arbiter
  public void drain(ZI_Result result) {
    result.r1 = seen != -1;
    rig.runDry();
    result.r2 = seen;
  }
}
