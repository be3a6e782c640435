package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedDevice;
import java.util.List;

/** G9: a real worker offers what arrives as it goes to sleep. */
final class WorkerFallsAsleep extends BlockingRace {
  private final SteppedDevice<Runnable> device =
      SteppedDevice.ofTasks(DeviceKind.CALLER_DISPATCHED, 2, 4);
  private final WorkExecutor<Runnable> executor = start(device);
  private final SoftwareQueue<Runnable> a = executor.newQueue("a", 0);
  private final SoftwareQueue<Runnable> b = executor.newQueue("b", 1);

  @Override
  public List<Act> actors() {
    return List.of(() -> a.enqueue(() -> {}), () -> b.enqueue(() -> {}));
  }

  @Override
  public void verify() {
    assertThat(device.queue(0).take()).isNotNull();
    assertThat(device.queue(1).take()).isNotNull();
  }
}
