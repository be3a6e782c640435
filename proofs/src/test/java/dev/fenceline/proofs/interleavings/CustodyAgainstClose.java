package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Custodian;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * G10: a device's custodian keeps the commands that race with a close only if they are accepted.
 */
final class CustodyAgainstClose extends Race implements Custodian<String> {
  private final SoftwareQueue<String> queue;

  // The producer's own.
  private int held;
  private boolean wasAccepted;

  CustodyAgainstClose() {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1);
    device.custodian = this;
    WorkExecutor<String> executor = new SteppedExecutor<>(options -> options, device).executor;
    queue = executor.queue("queue").shared().capacity(4).open();
  }

  @Override
  public void hold(String command) {
    held++;
  }

  @Override
  public void drop(String command) {
    held--;
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> wasAccepted = isAccepted(() -> queue.enqueueAll(List.of("first", "second"))),
        queue::closeAsync);
  }

  @Override
  public void verify() {
    assertThat(held).isEqualTo(wasAccepted ? 2 : 0);
  }
}
