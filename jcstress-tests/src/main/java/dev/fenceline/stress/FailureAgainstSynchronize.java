package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** G7: a synchronize races with a command that fails. It never takes that for a success. */
@JCStressTest
@Outcome(id = "FAILED", expect = ACCEPTABLE, desc = "It threw the failure")
@Outcome(expect = FORBIDDEN, desc = "It returned, or sleeps")
@State
public class FailureAgainstSynchronize {

  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);

  public FailureAgainstSynchronize() {
    queue.enqueue(StacklessFailure.COMMAND);
    rig.dispatch(0);
  }

  @Actor
  public void synchronizer(L_Result result) {
    result.r1 = actors.attempt(queue::synchronize);
  }

  @Actor
  public void device() {
    actors.actAndLeave(rig.hardware(0)::tryRunNext);
  }
}
