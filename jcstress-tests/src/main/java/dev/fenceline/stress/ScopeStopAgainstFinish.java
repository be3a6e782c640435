package dev.fenceline.stress;

import static java.util.Objects.requireNonNull;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.Event;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/**
 * G11, G12: a stop that races with finish fails the future, and the resource outlasts the stage.
 */
@JCStressTest
@Outcome(
    id = "TimeoutException, 0, 1",
    expect = ACCEPTABLE,
    desc = "Failed at once, and closed later")
@Outcome(
    expect = FORBIDDEN,
    desc = "The stop was missed, or the resource was not closed once, at the end")
@State
public class ScopeStopAgainstFinish {
  private final TwoActors actors = new TwoActors();
  private final RealScope real = new RealScope();
  private final CompletableFuture<Boolean> download = new CompletableFuture<>();
  private @Nullable CompletableFuture<Integer> reply;

  public ScopeStopAgainstFinish() {
    real.scope.newQueue().waitFor(Event.from(download));
  }

  @Actor
  public void finisher() {
    actors.lineUp();
    reply = real.scope.finish(() -> 1);
  }

  @Actor
  public void deadline() {
    actors.lineUp();
    TwoActors.pauseUpTo(TwoActors.AN_EXCEPTION);
    real.scope.cancelAfter(Duration.ZERO);
  }

  @Arbiter
  public void finish(LLL_Result result) {
    result.r1 = RealScope.outcomeOf(requireNonNull(reply));
    result.r2 = real.closes.get();
    download.complete(true);
    result.r3 = real.awaitCloses();
  }
}
