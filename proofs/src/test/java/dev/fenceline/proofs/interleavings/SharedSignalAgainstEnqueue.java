package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G11: a shared queue's signal covers another producer's command that gets in ahead of it. */
final class SharedSignalAgainstEnqueue extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.executor.queue("shared").shared().open();
  private final Timeline frames = Timeline.create("frames");

  @Override
  public List<Act> actors() {
    return List.of(() -> queue.signal(frames, 1), () -> queue.enqueue(journal.step("write")));
  }

  /** The signal has been given unless it stands behind the command. */
  @Override
  public void verify() {
    rig.answerSignals();
    rig.hardware(0).begin();
    boolean wasGiven = frames.value() == 1;
    queue.cancel();

    assertThat(frames.at(1).isComplete()).isTrue();
    assertThat(frames.at(1).settled().isComplete()).isEqualTo(wasGiven);
  }
}
