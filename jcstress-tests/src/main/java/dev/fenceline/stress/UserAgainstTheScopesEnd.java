package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.Timeline;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;

/**
 * G11, G12: a user completes a scope's future as its work ends. One wins, and all of it settles.
 */
@JCStressTest
@Outcome(id = "true, 2, null, 1", expect = ACCEPTABLE, desc = "The user was first")
@Outcome(id = "false, 1, null, 1", expect = ACCEPTABLE, desc = "The scope was first")
@Outcome(expect = FORBIDDEN, desc = "The outcomes were mixed, or something never ended")
@State
public class UserAgainstTheScopesEnd {
  /** Longer than a helper takes to wake, so that either side can win. */
  private static final int A_WAKE_UP = 8192;

  private final TwoActors actors = new TwoActors();
  private final RealScope real = new RealScope();
  private final Timeline start = Timeline.create("start");
  private final CompletableFuture<Integer> reply;
  private final Event follower;

  public UserAgainstTheScopesEnd() {
    real.scope.newQueue().waitFor(start.at(1));
    reply = real.scope.finish(() -> 1);
    follower = Event.from(reply);
  }

  @Actor
  public void worker() {
    actors.lineUp();
    start.signal(1);
  }

  @Actor
  public void user(LLLL_Result result) {
    actors.lineUp();
    TwoActors.pauseUpTo(A_WAKE_UP);
    result.r1 = reply.complete(2);
  }

  @Arbiter
  public void finish(LLLL_Result result) {
    result.r2 = RealScope.outcomeOf(reply);
    result.r3 = RealScope.outcomeOf(follower.settled().toCompletableFuture());
    result.r4 = real.awaitCloses();
  }
}
