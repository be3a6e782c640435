package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.monitor.WatchInternals;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G10: a close does not take a wait for stranded while another executor is giving its signal. */
final class CloseAgainstASignalOnItsWay extends Race {
  private final SteppedExecutor<Runnable> upstream = stepped(DeviceKind.INLINE, 1);
  private final SteppedExecutor<Runnable> downstream = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> closing = downstream.open("closing", 0, 4);
  private final Batch<Runnable> batch;
  private boolean seenAtRest;

  CloseAgainstASignalOnItsWay() {
    Timeline timeline = Timeline.create("timeline");
    SoftwareQueue<Runnable> signaller = upstream.open("signaller", 0, 4);
    signaller.enqueue(journal.step("command"));
    signaller.signal(timeline, 1);
    upstream.dispatch(0);
    batch = upstream.hardware(0).begin();
    closing.waitFor(timeline.at(1));
    closing.closeAsync();
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> seenAtRest = WatchInternals.isAtRest(ExecutorInternals.stateOf(closing)),
        batch::completed);
  }

  @Override
  public void verify() {
    assertThat(seenAtRest).isFalse();
    assertThat(Status.of(closing.record())).isEqualTo(Status.SUCCEEDED);
  }
}
