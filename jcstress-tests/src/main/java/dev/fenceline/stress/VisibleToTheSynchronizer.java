package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/**
 * G2, G9: a synchronize races with the completion. It wakes, and sees the command's plain write.
 */
@JCStressTest
@Outcome(id = "RETURNED, 1", expect = ACCEPTABLE, desc = "Returned, and saw the write")
@Outcome(expect = FORBIDDEN, desc = "Missed the write, or the wake-up")
@State
public class VisibleToTheSynchronizer {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);
  private int output;

  public VisibleToTheSynchronizer() {
    queue.enqueue(() -> output = 1);
  }

  @Actor
  public void synchronizer(LL_Result result) {
    result.r1 = actors.attempt(queue::synchronize);
    result.r2 = output;
  }

  @Actor
  public void device() {
    actors.actAndLeave(() -> rig.step(0));
  }
}
