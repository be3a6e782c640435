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

/**
 * G10: an enqueue that races with a close either throws or runs, and the close's event covers it.
 */
final class CloseAgainstEnqueueAndDispatch extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private int accepted = 1;
  private Event closed;

  CloseAgainstEnqueueAndDispatch() {
    queue.enqueue(journal.step("before"));
  }

  @Override
  public boolean firstActorSetsTheScene() {
    return true;
  }

  @Override
  public List<Act> actors() {
    return List.of(this::enqueue, () -> closed = queue.closeAsync(), () -> rig.dispatch(0));
  }

  private void enqueue() {
    try {
      queue.enqueue(journal.step("racing"));
      accepted++;
    } catch (IllegalStateException refused) {
      // The count of accepted commands shows that this one was refused.
    }
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).hasSize(accepted);
    assertThat(ExecutorInternals.positionOf(closed)).isEqualTo(accepted);
    assertThat(Status.of(closed)).isEqualTo(Status.SUCCEEDED);
  }
}
