package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G7: under a cancel each command runs or is counted as skipped, and no outcome ever changes. */
final class CancelAgainstTheDevice extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final Event afterCommand;
  private final Event afterWait;
  private Status seen;

  CancelAgainstTheDevice() {
    queue.enqueue(journal.step("command"));
    afterCommand = queue.record();
    queue.waitFor(rig.open("empty", 0, 1).record());
    afterWait = queue.record();
    rig.dispatch(0);
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> rig.hardware(0).tryRunNext(), () -> seen = Status.of(afterWait), queue::cancel);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran.size() + queue.stats().skipped()).isOne();
    assertThat(Status.of(afterCommand))
        .isEqualTo(journal.ran.isEmpty() ? Status.FAILED : Status.SUCCEEDED);
    assertThat(afterWait.isComplete()).isTrue();
    assertThat(seen).isIn(Status.PENDING, Status.of(afterWait));
  }
}
