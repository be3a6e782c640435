package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;

/** G7: another thread's reset hides no failure from the owner, and revives nothing older. */
final class ResetAgainstOwnerAndLateCompletion extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final List<String> accepted = new ArrayList<>(List.of("failing"));
  private final Event older;
  private final Batch<Runnable> late;
  private boolean cleared;

  ResetAgainstOwnerAndLateCompletion() {
    queue.enqueue(journal.failing("failing"));
    queue.enqueue(journal.step("skipped"));
    older = queue.record();
    rig.dispatch(0);
    late = rig.hardware(0).begin();
  }

  @Override
  public boolean firstActorSetsTheScene() {
    return true;
  }

  @Override
  public List<Act> actors() {
    return List.of(
        this::enqueueTwice,
        () -> cleared = queue.reset().isPresent(),
        () -> rig.hardware(0).complete(late));
  }

  private void enqueueTwice() {
    for (String label : List.of("unwarned", "warned")) {
      try {
        queue.enqueue(journal.step(label));
        accepted.add(label);
      } catch (CommandFailedException told) {
        // The list of accepted commands shows that this one was refused.
      }
    }
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(cleared).isTrue();
    assertThat(journal.ran).isEqualTo(accepted).doesNotContain("unwarned");
    assertThat(Status.of(older)).isEqualTo(Status.FAILED);
    assertThat(Status.of(queue.record())).isEqualTo(Status.SUCCEEDED);
  }
}
