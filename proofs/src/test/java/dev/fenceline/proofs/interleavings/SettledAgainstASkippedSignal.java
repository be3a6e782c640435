package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G11: a timeline that a cancel fails does not settle while the signaller's command runs. */
final class SettledAgainstASkippedSignal extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> render = rig.open("render", 0, 4);
  private final Timeline frames = Timeline.create("frames");
  private final Batch<Runnable> running;
  private boolean seenSettled;

  SettledAgainstASkippedSignal() {
    render.enqueue(journal.step("write"));
    render.signal(frames, 1);
    rig.answerSignals();
    running = rig.hardware(0).begin();
  }

  @Override
  public List<Act> actors() {
    return List.of(render::cancel, () -> seenSettled = frames.at(1).settled().isComplete());
  }

  @Override
  public void verify() {
    assertThat(seenSettled).isFalse();
    assertThat(Status.of(frames.at(1))).isEqualTo(Status.FAILED);
    running.completed();
    assertThat(frames.at(1).settled().isComplete()).isTrue();
  }
}
