package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G3: an event that another thread records never waits for a command that it does not cover. */
final class RecordAgainstEnqueueAndDispatch extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private Event event;
  private boolean completeBeforeNext;

  RecordAgainstEnqueueAndDispatch() {
    queue.enqueue(() -> {});
    rig.runDry(); // The window has now grown, so that one range can hold both commands.
    queue.enqueue(journal.step("covered"));
    queue.handOver();
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> event = queue.record(),
        () -> queue.enqueue(() -> completeBeforeNext = event.isComplete()),
        () -> rig.dispatch(0));
  }

  @Override
  public void verify() {
    rig.runDry();
    boolean coversNext = ExecutorInternals.positionOf(event) == 3;
    assertThat(completeBeforeNext).isEqualTo(!coversNext);
    assertThat(Status.of(event)).isEqualTo(Status.SUCCEEDED);
  }
}
