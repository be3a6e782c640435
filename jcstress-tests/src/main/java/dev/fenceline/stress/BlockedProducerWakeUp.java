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
import org.openjdk.jcstress.infra.results.LL_Result;

/** G8, G9: a producer blocks on a full queue as the device makes room. */
@JCStressTest
@Outcome(id = "RETURNED, 12", expect = ACCEPTABLE, desc = "It woke, and its command ran")
@Outcome(expect = FORBIDDEN, desc = "It sleeps beside a free slot, or overwrote a used one")
@State
public class BlockedProducerWakeUp {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);
  private int digits;

  public BlockedProducerWakeUp() {
    queue.enqueue(() -> digits = 10 * digits + 1);
    queue.handOver();
    rig.dispatch(0);
  }

  @Actor
  public void producer(LL_Result result) {
    result.r1 = actors.attempt(() -> queue.enqueue(() -> digits = 10 * digits + 2));
  }

  @Actor
  public void device() {
    actors.actAndLeave(rig.hardware(0)::tryRunNext);
  }

  @Arbiter
  public void drain(LL_Result result) {
    rig.runDry();
    result.r2 = digits;
  }
}
