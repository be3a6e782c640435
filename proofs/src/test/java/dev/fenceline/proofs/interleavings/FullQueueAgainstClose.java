package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.SteppedExecutor;
import java.util.List;

/** G10: a close releases a producer that is blocked behind a command that never ends. */
final class FullQueueAgainstClose extends BlockingRace {
  private final SteppedExecutor rig = SteppedExecutor.of(DeviceKind.INLINE, 1, parker);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 1);
  private RuntimeException refusal;

  FullQueueAgainstClose() {
    queue.enqueue(journal.step("stuck"));
    queue.handOver();
  }

  @Override
  List<Act> actors() {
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
  void verify() {
    assertThat(refusal).hasMessageContaining("closed");
  }
}
