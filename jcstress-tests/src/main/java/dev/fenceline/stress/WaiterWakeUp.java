package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** G9: a thread starts to wait for an event as the device completes it. */
@JCStressTest
@Outcome(id = "RETURNED, 0", expect = ACCEPTABLE, desc = "It returned, and left no waiter")
@Outcome(expect = FORBIDDEN, desc = "It sleeps on a complete event")
@State
public class WaiterWakeUp {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);
  private final Event event;
  private final Batch<Runnable> batch;

  public WaiterWakeUp() {
    queue.enqueue(() -> {});
    event = queue.record();
    rig.dispatch(0);
    batch = rig.hardware(0).begin();
  }

  @Actor
  public void waiter(LL_Result result) {
    result.r1 = actors.attempt(event::synchronize);
  }

  @Actor
  public void device() {
    actors.actAndLeave(batch::completed);
  }

  @Arbiter
  public void check(LL_Result result) {
    result.r2 = ExecutorInternals.waitersOn(queue);
  }
}
