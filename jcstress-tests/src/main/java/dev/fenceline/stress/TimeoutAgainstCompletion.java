package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/**
 * G8: a synchronize runs out of time as its work completes. Either answer is correct, and neither
 * may leave a waiter behind.
 */
@JCStressTest
@Outcome(id = "1, 0, SUCCEEDED", expect = ACCEPTABLE, desc = "In time, and saw the write")
@Outcome(id = "-1, 0, SUCCEEDED", expect = ACCEPTABLE, desc = "Timed out, and the work went on")
@Outcome(expect = FORBIDDEN, desc = "Returned early, left a waiter, or lost the completion")
@State
public class TimeoutAgainstCompletion {
  private static final Duration TIMEOUT = Duration.ofDays(1); // The parker ends it at once.

  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);
  private int output;

  public TimeoutAgainstCompletion() {
    queue.enqueue(() -> output = 1);
    rig.dispatch(0);
  }

  @Actor
  public void synchronizer(LLL_Result result) {
    actors.attempt(() -> result.r1 = queue.synchronize(TIMEOUT) ? output : -1);
  }

  @Actor
  public void device() {
    actors.actAndLeave(rig.hardware(0)::tryRunNext);
  }

  @Arbiter
  public void check(LLL_Result result) {
    // A caller that finds the token marked twice leaves the settling to a worker, and wakes that.
    rig.engine.workers().stream().filter(Worker::isWoken).forEach(Worker::step);
    result.r2 = ExecutorInternals.waitersOn(queue);
    result.r3 = Status.of(queue.record());
  }
}
