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
import org.openjdk.jcstress.infra.results.LLL_Result;

/** G7: a reset and a new command race with the old epoch's last batch, which fails again. */
@JCStressTest
@Outcome(id = "FAILED, SUCCEEDED, 1", expect = ACCEPTABLE, desc = "Each epoch kept its own outcome")
@Outcome(expect = FORBIDDEN, desc = "The old epoch was revived, or its failure reached the new one")
@State
public class ResetAgainstLateCompletion {

  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.TIMED, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final Batch<Runnable> late;
  private final Event older;
  private int ran;

  public ResetAgainstLateCompletion() {
    queue.enqueue(() -> {});
    queue.enqueue(StacklessFailure.COMMAND);
    queue.enqueue(() -> ran += 10);
    older = queue.record();
    queue.handOver();
    rig.answerSignals();
    late = rig.hardware(0).begin();
    rig.hardware(0).tryRunNext();
  }

  @Actor
  public void owner() {
    actors.lineUp();
    queue.reset();
    queue.enqueue(() -> ran++);
  }

  @Actor
  public void device() {
    actors.lineUp();
    TwoActors.pauseUpTo(TwoActors.AN_EXCEPTION);
    late.failed(0, new StacklessFailure());
    late.completed();
  }

  @Arbiter
  public void drain(LLL_Result result) {
    rig.runDry();
    result.r1 = Status.of(older);
    result.r2 = Status.of(queue.record());
    result.r3 = ran;
  }
}
