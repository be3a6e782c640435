package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** G1: four commands are enqueued while the device cuts them into ranges. */
@JCStressTest
@Outcome(id = "1234", expect = ACCEPTABLE, desc = "Each ran once, in order")
@Outcome(expect = FORBIDDEN, desc = "Refused, lost, repeated or reordered")
@State
public class OrderWithinAQueue {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private int digits;

  @Actor
  public void producer() {
    actors.lineUp();
    for (int i = 1; i <= 4; i++) {
      int digit = i;
      Race.isAccepted(() -> queue.enqueue(() -> digits = 10 * digits + digit));
    }
  }

  @Actor
  public void device() {
    actors.lineUp();
    for (int step = 0; step < 4; step++) {
      rig.step(0);
    }
  }

  @Arbiter
  public void drain(I_Result result) {
    rig.runDry();
    result.r1 = digits;
  }
}
