package dev.fenceline.proofs.interleavings;

import static dev.fenceline.executor.rig.SteppedSed.inCycle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedSed;
import dev.fenceline.queues.SystemParker;
import java.time.Duration;
import java.util.List;

/**
 * G7: the placement check throws an underflow as two earlier outputs collide. Each fault is thrown
 * or counted once, and an event that covers only the collision fails.
 */
final class CheckAgainstAnEarlierFault extends Race {
  private final SteppedSed rig = new SteppedSed(2, 1, SystemParker.INSTANCE);
  private final SoftwareQueue<Output> queue =
      rig.open(ErrorPolicy.failAtBarrier(), inCycle("a", 1), Output.off("a", 9));
  private final Event colliding = queue.record();
  private long reported;

  CheckAgainstAnEarlierFault() {
    queue.enqueue(inCycle("b", 0));
    rig.device.advanceBy(0);
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> reported = check(), () -> rig.device.advanceTo(8));
  }

  @Override
  public void verify() {
    assertThat(reported + check()).isEqualTo(3);
    assertThat(Status.of(colliding)).isEqualTo(Status.FAILED);
  }

  private long check() {
    return failuresOf(() -> queue.awaitConsumed(Duration.ZERO));
  }
}
