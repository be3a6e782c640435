package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZI_Result;

/** G9: an enqueue races with the dispatcher's decision to stop watching the queue and sleep. */
@JCStressTest
@Outcome(
    id = {"false, 2", "true, 2"},
    expect = ACCEPTABLE,
    desc = "The device found both commands")
@Outcome(id = "true, 1", expect = ACCEPTABLE, desc = "The device slept, and was woken")
@Outcome(expect = FORBIDDEN, desc = "The device sleeps on a command")
@State
public class NoCommandIsLeftBehind {
  private final SteppedQueue queue = new SteppedQueue(2);
  private int ran;

  @Actor
  public void producer() {
    queue.producer.enqueue(() -> ran++);
    queue.device.step(); // The queue is now watched, so the next enqueue takes the fast path.
    queue.lineUp();
    queue.producer.enqueue(() -> ran++);
  }

  @Actor
  public void device() {
    queue.lineUp();
    queue.device.serve();
  }

  @Arbiter
  public void check(ZI_Result result) {
    result.r1 = queue.device.isSummoned();
    result.r2 = ran;
  }
}
