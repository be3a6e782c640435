package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.queues.Counter;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** G9: a waiter registers as its counter rises. Its action runs exactly once. */
@JCStressTest
@Outcome(id = "1, 0", expect = ACCEPTABLE, desc = "It ran once, and left the list")
@Outcome(expect = FORBIDDEN, desc = "Lost or repeated")
@State
public class WaiterAgainstCounter {
  private final TwoActors actors = new TwoActors();
  private final Counter counter = new Counter(0);
  private final AtomicInteger runs = new AtomicInteger();

  @Actor
  public void waiter() {
    Runnable action = runs::incrementAndGet;
    counter.whenReached(2, action).cancel(); // Brings all that it needs into this core's cache.
    actors.lineUp();
    counter.whenReached(1, action);
  }

  @Actor
  public void raiser() {
    actors.lineUp();
    counter.advanceTo(1);
  }

  @Arbiter
  public void check(II_Result result) {
    result.r1 = runs.get();
    result.r2 = counter.waiterCount();
  }
}
