package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G10: a close releases a producer that is blocked behind a command that never ends. */
final class FullQueueAgainstClose extends BlockingRace {
  private final SteppedExecutor<Runnable> rig =
      SteppedExecutor.ofTasks(DeviceKind.INLINE, 1, parker);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);
  private RuntimeException refusal;

  FullQueueAgainstClose() {
    queue.enqueue(journal.step("stuck"));
    queue.handOver();
  }

  @Override
  public List<Act> actors() {
    return List.of(this::enqueue, queue::closeAsync, () -> rig.dispatch(0));
  }

  private void enqueue() {
    try {
      queue.enqueue(journal.step("blocked"));
    } catch (IllegalStateException closed) {
      refusal = closed;
    }
  }

  @Override
  public void verify() {
    assertThat(refusal).hasMessageContaining("closed");
  }
}
