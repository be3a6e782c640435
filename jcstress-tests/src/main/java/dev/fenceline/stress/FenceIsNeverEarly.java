package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayDeque;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZI_Result;

/** G2: a fence does not complete until all its commands have, though they finish in reverse. */
@JCStressTest
@Outcome(id = "true, 2", expect = ACCEPTABLE, desc = "Complete, after both commands")
@Outcome(id = "false, -1", expect = ACCEPTABLE, desc = "Not complete yet")
@Outcome(expect = FORBIDDEN, desc = "Complete while a command could still run")
@State
public class FenceIsNeverEarly {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.TIMED, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 2);
  private final ArrayDeque<Batch<Runnable>> begun = new ArrayDeque<>(2);
  private int finished;

  public FenceIsNeverEarly() {
    for (int i = 0; i < 2; i++) {
      queue.enqueue(() -> {});
      rig.answerSignals();
      begun.push(rig.hardware(0).begin());
    }
  }

  @Actor
  public void fencer(ZI_Result result) {
    actors.lineUp();
    Event fence = queue.fence();
    for (int look = 0; look < 200 && !result.r1; look++) {
      result.r1 = fence.isComplete();
    }
    result.r2 = result.r1 ? finished : -1;
  }

  @Actor
  public void device() {
    actors.lineUp();
    for (Batch<Runnable> batch : begun) {
      finished++;
      batch.completed();
    }
  }
}
