package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G11: at no moment of a cancel does an event settle while the source of its wait runs. */
final class SettledAgainstCancel extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 2);
  private final SoftwareQueue<Runnable> compute = rig.open("compute", 1, 4);
  private final Batch<Runnable> running;
  private final Event end;
  private boolean seenSettled;

  SettledAgainstCancel() {
    SoftwareQueue<Runnable> upload = rig.open("upload", 0, 4);
    upload.enqueue(journal.step("write"));
    compute.waitFor(upload.record());
    end = compute.record();
    rig.answerSignals();
    running = rig.hardware(0).begin();
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> seenSettled = end.settled().isComplete(), compute::cancel);
  }

  @Override
  public void verify() {
    assertThat(seenSettled).isFalse();
    assertThat(Status.of(end)).isEqualTo(Status.FAILED);
    running.completed();
    assertThat(end.settled().isComplete()).isTrue();
  }
}
