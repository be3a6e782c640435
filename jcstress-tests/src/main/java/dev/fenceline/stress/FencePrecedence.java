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
import org.openjdk.jcstress.infra.results.I_Result;

/** G4: a command enqueued after a fence does not pass it, though its queue's turn comes first. */
@JCStressTest
@Outcome(
    id = {"123", "213"},
    expect = ACCEPTABLE,
    desc = "The late command, 3, ran last")
@Outcome(expect = FORBIDDEN, desc = "It passed the fenced command, 2")
@State
public class FencePrecedence {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> neighbour = rig.open("neighbour", 0, 2);
  private final SoftwareQueue<Runnable> fenced = rig.open("fenced", 0, 1);
  private int digits;

  @Actor
  public void producer() {
    Runnable late = digit(3);
    neighbour.enqueue(digit(1));
    fenced.enqueue(digit(2));
    actors.lineUp();
    fenced.fence();
    neighbour.enqueue(late);
  }

  @Actor
  public void dispatcher() {
    actors.lineUp();
    rig.dispatch(0);
  }

  @Arbiter
  public void drain(I_Result result) {
    rig.runDry();
    result.r1 = digits;
  }

  private Runnable digit(int digit) {
    return () -> digits = 10 * digits + digit;
  }
}
