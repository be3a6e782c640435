package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Priority;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** A moving queue gets the free thread, though the other is about to stick in a pinned command. */
final class JobAgainstAStuckThread extends Race {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final SoftwareQueue<Runnable> moving =
      rig.executor.queue("moving").anyHardwareQueue().shared().open();
  private final Runnable command = journal.step("moving");

  JobAgainstAStuckThread() {
    rig.step(0);
    rig.runner(1).takeWakeUp();
    rig.executor
        .queue("pinned")
        .hardwareQueue(0)
        .priority(Priority.HIGH)
        .open()
        .enqueue(journal.step("stuck"));
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.step(1), () -> moving.enqueue(command), rig.runner(0)::step);
  }

  @Override
  public void verify() {
    if (rig.runner(1).takeWakeUp()) {
      rig.step(1);
    }
    assertThat(journal.ran).containsExactlyInAnyOrder("stuck", "moving");
  }
}
