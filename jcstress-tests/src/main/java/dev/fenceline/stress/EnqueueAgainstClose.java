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

/** G10: an enqueue that races with a close either throws or runs. */
@JCStressTest
@Outcome(
    id = {"1, 1", "2, 2", "3, 3"},
    expect = ACCEPTABLE,
    desc = "Exactly the accepted commands ran")
@Outcome(expect = FORBIDDEN, desc = "An accepted command was lost, or a refused one ran")
@State
public class EnqueueAgainstClose {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private int ran;

  @Actor
  public void producer(II_Result result) {
    Runnable command = () -> ran++;
    queue.enqueue(command);
    actors.attempt(
        () -> {
          for (result.r1 = 1; result.r1 < 3; result.r1++) {
            queue.enqueue(command);
          }
        });
  }

  @Actor
  public void closer() {
    actors.actAndLeave(queue::closeAsync);
  }

  @Arbiter
  public void drain(II_Result result) {
    rig.runDry();
    result.r2 = ran;
  }
}
