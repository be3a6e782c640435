package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.Status;
import dev.fenceline.proofs.SteppedExecutor;
import java.util.List;

/** G7: an enqueue that straddles another thread's cancel and reset leaves the new epoch whole. */
final class SharedEnqueueAgainstReset extends Race {
  private final SteppedExecutor rig = stepped(DeviceKind.SELF_DISPATCHING, 1);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").shared().capacity(4).open();
  private boolean accepted;

  @Override
  List<Act> actors() {
    return List.of(
        () -> accepted = isAccepted(() -> queue.enqueue(journal.step("racing"))), this::recover);
  }

  private void recover() {
    queue.cancel();
    queue.reset();
    queue.enqueue(journal.step("fresh"));
  }

  @Override
  void verify() {
    rig.runDry();
    assertThat(journal.ran).contains("fresh");
    assertThat(journal.ran.size() + queue.skippedCount()).isEqualTo(accepted ? 2 : 1);
    assertThat(Status.of(queue.record())).isEqualTo(Status.SUCCEEDED);
  }
}
