package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.Timeline;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** G2, G9: a thread starts to wait for a timeline as another writes and then signals it. */
@JCStressTest
@Outcome(id = "RETURNED, 1", expect = ACCEPTABLE, desc = "It returned, and saw the write")
@Outcome(expect = FORBIDDEN, desc = "It sleeps on a value that was reached, or missed the write")
@State
public class TimelineWakeUp {
  private final TwoActors actors = new TwoActors();
  private final Timeline timeline = ExecutorInternals.timeline("timeline", actors);
  private final Event event = timeline.at(1);
  private int written;

  @Actor
  public void waiter(LL_Result result) {
    result.r1 = actors.attempt(event::synchronize);
    result.r2 = written;
  }

  @Actor
  public void signaller() {
    actors.actAndLeave(
        () -> {
          written = 1;
          timeline.signal(1);
        });
  }
}
