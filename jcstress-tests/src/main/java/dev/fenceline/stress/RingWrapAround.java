package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.function.UnaryOperator;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** G1: up to five commands go through a ring of two, whose positions cross 2^32. */
@JCStressTest
@Outcome(
    id = {"2, 12", "3, 123", "4, 1234", "5, 12345"},
    expect = ACCEPTABLE,
    desc = "Each accepted command ran once, in order")
@Outcome(expect = FORBIDDEN, desc = "A slot was reused too soon, or read too soon")
@State
public class RingWrapAround {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig =
      new SteppedExecutor<>(
          UnaryOperator.identity(),
          SteppedDevice.ofTasks(DeviceKind.INLINE, 1, 4),
          actors,
          (1L << 32) - 3);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 2);
  private int digits;

  @Actor
  public void producer(II_Result result) {
    actors.lineUp();
    for (int attempt = 0; attempt < 200 && result.r1 < 5; attempt++) {
      int digit = result.r1 + 1;
      if (queue.tryEnqueue(() -> digits = 10 * digits + digit)) {
        result.r1++;
      }
    }
  }

  @Actor
  public void device() {
    actors.lineUp();
    for (int step = 0; step < 4; step++) {
      rig.step(0);
    }
  }

  @Arbiter
  public void drain(II_Result result) {
    rig.runDry();
    result.r2 = digits;
  }
}
