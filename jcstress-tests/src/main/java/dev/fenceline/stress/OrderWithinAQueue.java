package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** G1: five commands go through a ring of two, which wraps, while the device drains it. */
@JCStressTest
@Outcome(
    id = {"2, 12", "3, 123", "4, 1234", "5, 12345"},
    expect = ACCEPTABLE,
    desc = "Each accepted command ran once, in order")
@Outcome(expect = FORBIDDEN, desc = "Lost, repeated or reordered")
@State
public class OrderWithinAQueue {
  private final SteppedQueue queue = new SteppedQueue(2);
  private int digits;

  @Actor
  public void producer(II_Result result) {
    queue.lineUp();
    int accepted = 0;
    for (int attempt = 0; attempt < 200 && accepted < 5; attempt++) {
      int digit = accepted + 1;
      if (queue.producer.tryEnqueue(() -> digits = 10 * digits + digit)) {
        accepted++;
      }
    }
    result.r1 = accepted;
  }

  @Actor
  public void device() {
    queue.lineUp();
    for (int step = 0; step < 4; step++) {
      queue.device.step();
    }
  }

  @Arbiter
  public void drain(II_Result result) {
    queue.device.serve();
    result.r2 = digits;
  }
}
