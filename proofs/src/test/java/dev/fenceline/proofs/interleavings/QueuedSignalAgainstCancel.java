package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G7: a queue's signal is given or fails its timeline, and the event that covers it agrees. */
final class QueuedSignalAgainstCancel extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final Timeline timeline = Timeline.create("timeline");
  private final Batch<Runnable> batch;
  private final Event covering;

  QueuedSignalAgainstCancel() {
    queue.enqueue(journal.step("command"));
    queue.signal(timeline, 1);
    covering = queue.record();
    rig.dispatch(0);
    batch = rig.hardware(0).begin();
  }

  @Override
  public List<Act> actors() {
    return List.of(batch::completed, queue::cancel);
  }

  @Override
  public void verify() {
    rig.answerSignals();
    assertThat(Status.of(timeline.at(1)))
        .isNotEqualTo(Status.PENDING)
        .isEqualTo(Status.of(covering));
  }
}
