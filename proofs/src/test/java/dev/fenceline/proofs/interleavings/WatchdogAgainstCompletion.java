package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G7: a command that the watchdog fails just as it ends has no dependant run behind it. */
final class WatchdogAgainstCompletion extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.CALLER_DISPATCHED, 1);
  private final SoftwareQueue<Runnable> slow = rig.open("slow", 0, 4);
  private final RuntimeException stall = new RuntimeException();
  private final Batch<Runnable> batch;
  private final Event source;

  WatchdogAgainstCompletion() {
    slow.enqueue(() -> {});
    source = slow.record();
    rig.dispatch(0);
    SoftwareQueue<Runnable> dependant = rig.open("dependant", 0, 4);
    dependant.waitFor(source);
    dependant.enqueue(journal.step("dependent"));
    rig.dispatch(0);
    batch = rig.hardware(0).begin();
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> ExecutorInternals.failAsStalled(slow, 0, stall), this::finish);
  }

  private void finish() {
    batch.completed();
    while (rig.hardware(0).tryRunNext()) {}
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(Status.of(source))
        .isEqualTo(journal.ran.isEmpty() ? Status.FAILED : Status.SUCCEEDED);
  }
}
