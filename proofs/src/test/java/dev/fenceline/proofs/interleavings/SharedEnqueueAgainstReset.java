package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * G7: an enqueue that straddles another thread's cancel and reset runs, or its thread is told. The
 * new epoch stays whole.
 */
final class SharedEnqueueAgainstReset extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").shared().capacity(4).open();
  private boolean accepted;
  private Event afterRacing;
  private Event fresh;

  @Override
  public List<Act> actors() {
    return List.of(this::enqueue, this::recover);
  }

  private void enqueue() {
    accepted = isAccepted(() -> queue.enqueue(journal.step("racing")));
    afterRacing = queue.record();
  }

  private void recover() {
    queue.cancel();
    queue.reset();
    queue.enqueue(journal.step("fresh"));
    fresh = queue.record();
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).contains("fresh");
    assertThat(journal.ran.size() + queue.stats().skipped()).isEqualTo(accepted ? 2 : 1);
    if (accepted && !journal.ran.contains("racing")) {
      assertThat(Status.of(afterRacing)).isEqualTo(Status.FAILED);
    }
    assertThat(Status.of(fresh)).isEqualTo(Status.SUCCEEDED);
  }
}
