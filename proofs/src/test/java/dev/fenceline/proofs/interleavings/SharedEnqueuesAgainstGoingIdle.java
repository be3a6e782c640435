package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G9: a dispatcher that stops at a slot which is not yet filled is called back to it. */
final class SharedEnqueuesAgainstGoingIdle extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").shared().capacity(4).open();

  @Override
  public List<Act> actors() {
    return List.of(
        () -> {
          queue.enqueue(journal.step("packed"));
          queue.enqueue(journal.step("plain"));
        },
        () -> {
          queue.enqueue(journal.step("other"));
          rig.runDry();
        });
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).hasSize(3).containsSubsequence("packed", "plain").contains("other");
  }
}
