package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G1, G10: of two producers that race with a close, each either throws or runs whole. */
final class SharedEnqueuesAgainstClose extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").shared().capacity(4).open();
  private final List<Runnable> batch = List.of(journal.step("first"), journal.step("second"));
  private final Runnable single = journal.step("single");
  private boolean batchAccepted;
  private boolean singleAccepted;

  @Override
  public List<Act> actors() {
    return List.of(
        () -> batchAccepted = isAccepted(() -> queue.enqueueAll(batch)),
        queue::closeAsync,
        () -> singleAccepted = isAccepted(() -> queue.enqueue(single)));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(queue.record().isComplete()).isTrue();
    assertThat(journal.ran).hasSize((batchAccepted ? 2 : 0) + (singleAccepted ? 1 : 0));
    if (batchAccepted) {
      assertThat(journal.ran).containsSequence("first", "second");
    }
  }
}
