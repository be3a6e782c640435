package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G8: a fence that comes just as its point settles leaves no claim to keep the queue reachable. */
final class FenceAgainstItsSettling extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final Batch<Runnable> slice;

  FenceAgainstItsSettling() {
    queue.enqueue(journal.step("only"));
    rig.answerSignals();
    slice = rig.hardware(0).begin();
  }

  @Override
  public List<Act> actors() {
    return List.of(queue::fence, slice::completed);
  }

  @Override
  public void verify() {
    rig.dispatch(); // A passing thread may have left a round of tidying to the worker.
    assertThat(CoreInternals.hasPostedClaims(rig.engine.dispatcher(0))).isFalse();
  }
}
