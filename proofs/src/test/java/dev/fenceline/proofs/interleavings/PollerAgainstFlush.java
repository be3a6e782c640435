package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedDevice;
import java.util.List;

/**
 * G3, G9: on a blocking driver that is only polled, a real poller finds what a real worker flushed.
 */
final class PollerAgainstFlush extends BlockingRace {
  private final SteppedDevice<Runnable> device = SteppedDevice.ofTasks(DeviceKind.BLOCKING, 1, 4);
  private final SoftwareQueue<Runnable> queue = start(device).newQueue("queue");
  private final Event event;

  PollerAgainstFlush() {
    device.queue(0).onPoll =
        () -> {
          while (device.queue(0).tryRunNext()) {}
          return HardwareQueue.NEVER;
        };
    queue.enqueue(journal.step("first"));
    event = queue.record();
  }

  @Override
  public List<Act> actors() {
    return List.of(queue::fence);
  }

  @Override
  public void verify() {
    assertThat(Status.of(event)).isEqualTo(Status.SUCCEEDED);
  }
}
