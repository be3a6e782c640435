package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * G4: a command enqueued after a fence has returned does not pass it, wherever the dispatcher is.
 */
final class FenceAgainstDispatch extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> neighbour = rig.open("neighbour", 0, 4);
  private final SoftwareQueue<Runnable> fenced = rig.open("fenced", 0, 4);
  private volatile boolean fenceReturned;
  private boolean cameAfterFence;

  FenceAgainstDispatch() {
    neighbour.enqueue(journal.step("early"));
    neighbour.handOver();
    fenced.enqueue(journal.step("fenced"));
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.dispatch(0), this::fence, this::enqueue);
  }

  private void fence() {
    fenced.fence();
    fenceReturned = true;
  }

  private void enqueue() {
    cameAfterFence = fenceReturned;
    neighbour.enqueue(journal.step("late"));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactlyInAnyOrder("early", "fenced", "late");
    if (cameAfterFence) {
      assertThat(journal.ran).containsSubsequence("fenced", "late");
    }
  }
}
