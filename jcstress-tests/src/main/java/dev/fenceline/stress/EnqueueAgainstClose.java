package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** G10: an enqueue that races with a close either throws or runs. */
@JCStressTest
@Outcome(
    id = {"0, 0", "1, 1", "2, 2", "3, 3"},
    expect = ACCEPTABLE,
    desc = "Exactly the accepted commands ran")
@Outcome(expect = FORBIDDEN, desc = "An accepted command was lost, or a refused one ran")
@State
public class EnqueueAgainstClose {
  private final SteppedQueue queue = new SteppedQueue(4);
  private int ran;

  @Actor
  public void producer(II_Result result) {
    queue.lineUp();
    try {
      for (int i = 0; i < 3; i++) {
        queue.producer.enqueue(() -> ran++);
        result.r1++;
      }
    } catch (IllegalStateException closed) {
      // The count so far is the result.
    }
  }

  @Actor
  public void closer() {
    queue.lineUp();
    queue.control.closeAsync();
  }

  @Arbiter
  public void drain(II_Result result) {
    queue.device.serve();
    result.r2 = ran;
  }
}
