package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Spin;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** G9: an enqueue races with a worker's own loop, which is about to park. */
@JCStressTest
@Outcome(id = "ASLEEP, true", expect = ACCEPTABLE, desc = "It offered the command, and then slept")
@Outcome(expect = FORBIDDEN, desc = "It sleeps on a command")
@State
public class WorkerWakeUp {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.CALLER_DISPATCHED, 2);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);

  public WorkerWakeUp() {
    rig.answerSignals();
    rig.open("rings the doorbell", 1, 1).enqueue(() -> {});
  }

  @Actor
  public void producer() {
    actors.actAndLeave(() -> queue.enqueue(() -> {}));
  }

  @Actor
  public void worker(LL_Result result) {
    result.r1 = actors.attempt(() -> rig.engine.workerFor(0).run(Spin.NONE));
    result.r2 = rig.hardware(0).take() != null;
  }
}
