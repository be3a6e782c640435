package dev.fenceline.stress;

import static java.util.Objects.requireNonNull;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.SoftwareQueue;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A queue that is opened as its scope stops is cancelled, whichever came first. */
@JCStressTest
@Outcome(id = "FAILED", expect = ACCEPTABLE, desc = "The queue refuses work")
@Outcome(expect = FORBIDDEN, desc = "The stop missed the queue")
@State
public class ScopeStopAgainstNewQueue {
  private final TwoActors actors = new TwoActors();
  private final RealScope real = new RealScope();
  private @Nullable SoftwareQueue<Runnable> queue;

  @Actor
  public void opener() {
    actors.lineUp();
    queue = real.scope.newQueue();
  }

  @Actor
  public void deadline() {
    actors.lineUp();
    real.scope.cancelAfter(Duration.ZERO);
  }

  @Arbiter
  public void finish(L_Result result) {
    try {
      requireNonNull(queue).enqueue(() -> {});
      result.r1 = CallResult.RETURNED;
    } catch (CommandFailedException cancelled) {
      result.r1 = CallResult.FAILED;
    }
    real.scope.close();
  }
}
