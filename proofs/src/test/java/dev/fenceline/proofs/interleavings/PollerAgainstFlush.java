package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.Status;
import dev.fenceline.proofs.SteppedDevice;
import java.util.List;

/**
 * G3, G9: on a blocking driver that is only polled, a real poller finds what a real worker flushed.
 */
final class PollerAgainstFlush extends BlockingRace {
  private final SteppedDevice device = new SteppedDevice(DeviceKind.BLOCKING, 1, 4);
  private final SoftwareQueue<Runnable> queue = start(device).newQueue("queue");
  private final Event event;

  PollerAgainstFlush() {
    device.queue(0).runOnPoll();
    queue.enqueue(journal.step("first"));
    event = queue.record();
  }

  @Override
  List<Act> actors() {
    return List.of(queue::fence);
  }

  @Override
  void verify() {
    assertThat(Status.of(event)).isEqualTo(Status.SUCCEEDED);
  }
}
