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
import org.openjdk.jcstress.infra.results.II_Result;

/** G9: an enqueue races with the dispatcher's decision to stop watching the queue. */
@JCStressTest
@Outcome(id = "2, 2", expect = ACCEPTABLE, desc = "The device found the command")
@Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "The device was told of it")
@Outcome(expect = FORBIDDEN, desc = "The device sleeps on a command")
@State
public class NoCommandIsLeftBehind {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 2);
  private int ran;

  @Actor
  public void producer() {
    rig.answerSignals();
    queue.enqueue(() -> ran++);
    rig.step(0); // The queue is now watched, so the next enqueue takes the path with no signal.
    actors.lineUp();
    queue.enqueue(() -> ran++);
  }

  @Actor
  public void device() {
    actors.lineUp();
    rig.step(0);
  }

  @Arbiter
  public void drain(II_Result result) {
    result.r1 = ran;
    rig.runDry();
    result.r2 = ran;
  }
}
