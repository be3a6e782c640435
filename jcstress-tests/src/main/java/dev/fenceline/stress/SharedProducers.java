package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** G1, G2, G9: two threads add to one queue, and one of them also plays the device. */
@JCStressTest
@Outcome(
    id = {"123", "132", "312"},
    expect = ACCEPTABLE,
    desc = "Each ran once, in its own thread's order")
@Outcome(expect = FORBIDDEN, desc = "A command was lost, repeated, reordered or left behind")
@State
public class SharedProducers {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").shared().capacity(4).open();
  private int digits;

  @Actor
  public void producer() {
    actors.lineUp();
    queue.enqueue(appending(1));
    queue.enqueue(appending(2));
  }

  @Actor
  public void producerAndDevice() {
    actors.lineUp();
    queue.enqueue(appending(3));
    rig.runDry();
  }

  @Arbiter
  public void drain(I_Result result) {
    rig.runDry();
    rig.advance(TimeUnit.MILLISECONDS.toNanos(1)); // The timer comes back to an unfilled slot.
    rig.runDry();
    result.r1 = digits;
  }

  /** The digit travels in a plain array, so the command sees it only if the queue publishes it. */
  private Runnable appending(int digit) {
    int[] box = {digit};
    return () -> digits = 10 * digits + box[0];
  }
}
