package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.Status;
import dev.fenceline.proofs.SteppedExecutor;
import java.util.List;

/** G7: under a cancel each command runs or is counted as skipped, and no outcome ever changes. */
final class CancelAgainstTheDevice extends Race {
  private final SteppedExecutor rig = stepped(DeviceKind.INLINE, 1);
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
  List<Act> actors() {
    return List.of(
        () -> rig.hardware(0).runNext(), () -> seen = Status.of(afterWait), queue::cancel);
  }

  @Override
  void verify() {
    rig.runDry();
    assertThat(journal.ran.size() + queue.stats().skipped()).isOne();
    assertThat(Status.of(afterCommand))
        .isEqualTo(journal.ran.isEmpty() ? Status.FAILED : Status.SUCCEEDED);
    assertThat(afterWait.isComplete()).isTrue();
    assertThat(seen).isIn(Status.PENDING, Status.of(afterWait));
  }
}
