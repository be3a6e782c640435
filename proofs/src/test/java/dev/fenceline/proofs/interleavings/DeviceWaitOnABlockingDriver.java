package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedDevice;
import java.util.ArrayList;
import java.util.List;

/** G9: two real workers deliver a device wait, and only after its signal has been flushed. */
final class DeviceWaitOnABlockingDriver extends BlockingRace {
  private final SteppedDevice<Runnable> device = SteppedDevice.ofTasks(DeviceKind.BLOCKING, 2, 4);
  private final WorkExecutor<Runnable> executor = start(device);
  private final SoftwareQueue<Runnable> source =
      executor.queue("source").hardwareQueue(0).exclusive().open();
  private final SoftwareQueue<Runnable> target =
      executor.queue("target").hardwareQueue(1).exclusive().open();
  private final List<Batch<Runnable>> signalsAtWait = new ArrayList<>();

  DeviceWaitOnABlockingDriver() {
    device.queue(1).onAccepted = wait -> signalsAtWait.add(device.queue(0).take());
    source.enqueue(journal.step("source"));
    target.waitFor(source.record());
  }

  @Override
  public List<Act> actors() {
    return List.of(target::fence);
  }

  @Override
  public void verify() {
    assertThat(signalsAtWait).hasSize(1).doesNotContainNull();
  }
}
