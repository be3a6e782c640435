package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G3: a slice settles as it ends, whoever has the token, though its thread takes no more steps. */
final class SliceEndAgainstTidying extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final Batch<Runnable> slice;

  SliceEndAgainstTidying() {
    queue.enqueue(journal.step("only"));
    rig.answerSignals();
    slice = rig.hardware(0).begin();
  }

  @Override
  public List<Act> actors() {
    return List.of(slice::completed, ExecutorInternals.stateOf(queue).control()::alert);
  }

  @Override
  public void verify() {
    rig.dispatch(); // A passing thread may have left a round of tidying to the worker.
    assertThat(queue.stats().finished()).isOne();
  }
}
