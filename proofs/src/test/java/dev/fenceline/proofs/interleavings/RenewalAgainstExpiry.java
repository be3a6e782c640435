package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Checkpoint;
import dev.fenceline.executor.monitor.Rescuer;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.List;

/**
 * A missed checkpoint runs the rescue once, whether its thread or a late renewal finds the miss.
 */
final class RenewalAgainstExpiry extends Race {
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final SteppedExecutor<Runnable> rig =
      new SteppedExecutor<>(
          options -> options.rescue(1, (executor, failure) -> journal.step("rescue").run()),
          SteppedDevice.ofTasks(DeviceKind.INLINE, 1, 1));
  private final Rescuer rescuer = rig.engine.monitors().rescuer;
  private final Checkpoint checkpoint = rig.executor.checkpoint("checkpoint", PERIOD);
  private boolean inTime;

  RenewalAgainstExpiry() {
    rig.advance(PERIOD.toNanos());
  }

  @Override
  public List<Act> actors() {
    return List.of(rescuer::checkLeases, () -> inTime = checkpoint.renew());
  }

  @Override
  public void verify() {
    rescuer.serve(false);
    assertThat(inTime).isFalse();
    assertThat(journal.ran).containsExactly("rescue");

    rig.advance(PERIOD.toNanos());
    rescuer.serve(false);
    assertThat(journal.ran).as("the renewal has started another period").hasSize(2);
  }
}
