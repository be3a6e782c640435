package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** G10: a producer blocks behind a command that never ends, as its queue is closed. */
@JCStressTest
@Outcome(id = "REFUSED", expect = ACCEPTABLE, desc = "It was released, and told why")
@Outcome(expect = FORBIDDEN, desc = "It sleeps on a closed queue")
@State
public class BlockedProducerAgainstClose {
  private final TwoActors actors = new TwoActors();
  private final SoftwareQueue<Runnable> queue =
      actors.stepped(DeviceKind.INLINE, 1).open("queue", 0, 1);

  public BlockedProducerAgainstClose() {
    queue.enqueue(() -> {});
    queue.handOver();
  }

  @Actor
  public void producer(L_Result result) {
    result.r1 = actors.attempt(() -> queue.enqueue(() -> {}));
  }

  @Actor
  public void closer() {
    actors.actAndLeave(queue::closeAsync);
  }
}
