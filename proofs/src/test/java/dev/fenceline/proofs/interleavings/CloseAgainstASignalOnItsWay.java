package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.monitor.WatchInternals;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.Status;
import dev.fenceline.proofs.SteppedExecutor;
import java.util.List;

/** G10: a close does not take a wait for stranded while another executor is giving its signal. */
final class CloseAgainstASignalOnItsWay extends Race {
  private final SteppedExecutor upstream = stepped(DeviceKind.INLINE, 1);
  private final SteppedExecutor downstream = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> closing = downstream.open("closing", 0, 4);
  private final Batch<Runnable> batch;
  private boolean seenAtRest;

  CloseAgainstASignalOnItsWay() {
    Timeline timeline = Timeline.create("timeline");
    SoftwareQueue<Runnable> signaller = upstream.open("signaller", 0, 4);
    signaller.enqueue(journal.step("command"));
    signaller.signal(timeline, 1);
    upstream.dispatch(0);
    batch = upstream.hardware(0).runWithoutCompleting();
    closing.waitFor(timeline.at(1));
    closing.closeAsync();
  }

  @Override
  List<Act> actors() {
    return List.of(
        () -> seenAtRest = WatchInternals.isAtRest(ExecutorInternals.stateOf(closing)),
        batch::completed);
  }

  @Override
  void verify() {
    assertThat(seenAtRest).isFalse();
    assertThat(Status.of(closing.record())).isEqualTo(Status.SUCCEEDED);
  }
}
