package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/**
 * G1, G2: a moving queue's command sees the plain write of the one before, which ran on another
 * thread.
 */
@JCStressTest
@Outcome(id = "12", expect = ACCEPTABLE, desc = "In order, and the write was seen")
@Outcome(expect = FORBIDDEN, desc = "Out of order, lost, or the write was missed")
@State
public class VisibleAcrossAMove {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").anyHardwareQueue().capacity(2).open();
  private int digits;

  @Actor
  public void firstThread() {
    actors.lineUp();
    rig.step(0);
    rig.step(0);
  }

  @Actor
  public void secondThread() {
    queue.enqueue(() -> digits = 10 * digits + 1);
    actors.lineUp();
    TwoActors.pauseUpTo(TwoActors.AN_EXCEPTION);
    queue.enqueue(() -> digits = 10 * digits + 2);
    rig.step(1);
  }

  @Arbiter
  public void drain(I_Result result) {
    rig.runDry();
    rig.advance(TimeUnit.MILLISECONDS.toNanos(1)); // The timer comes back to an unfilled slot.
    rig.runDry();
    result.r1 = digits;
  }
}
