package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.state.Point;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZI_Result;

/**
 * G2: plain writes pass from the producer to its command, and from there to an event's observer.
 */
@JCStressTest
@Outcome(id = "true, 2", expect = ACCEPTABLE, desc = "Complete, and both writes were seen")
@Outcome(id = "false, -1", expect = ACCEPTABLE, desc = "Not complete yet")
@Outcome(expect = FORBIDDEN, desc = "Complete, but a write was missed")
@State
public class PlainWritesAreVisible {
  private final SteppedQueue queue = new SteppedQueue(2);
  private int input;
  private int output;

  @Actor
  public void producer(ZI_Result result) {
    queue.lineUp();
    input = 1;
    queue.producer.enqueue(() -> output = input + 1);
    Point event = queue.control.record();
    for (int look = 0; look < 2000 && !result.r1; look++) {
      result.r1 = event.isComplete();
    }
    result.r2 = result.r1 ? output : -1;
  }

  @Actor
  public void device() {
    queue.lineUp();
    for (int step = 0; step < 20; step++) {
      queue.device.step();
    }
  }
}
