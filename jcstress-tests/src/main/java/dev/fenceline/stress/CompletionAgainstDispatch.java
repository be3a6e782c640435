package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.Batch;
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
import org.openjdk.jcstress.infra.results.L_Result;

/** G3, G9: a completion finds the token taken by a dispatcher, which must then settle it. */
@JCStressTest
@Outcome(id = "SUCCEEDED", expect = ACCEPTABLE, desc = "One of the two settled it")
@Outcome(expect = FORBIDDEN, desc = "Each left it to the other")
@State
public class CompletionAgainstDispatch {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final Event event;
  private final Batch<Runnable> batch;

  public CompletionAgainstDispatch() {
    SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);
    queue.enqueue(() -> {});
    event = queue.record();
    rig.dispatch(0);
    batch = rig.hardware(0).begin();
  }

  @Actor
  public void dispatcher() {
    actors.lineUp();
    rig.dispatch(0);
  }

  @Actor
  public void device() {
    actors.lineUp();
    batch.completed();
  }

  @Arbiter
  public void check(L_Result result) {
    result.r1 = Status.of(event);
  }
}
