package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.FarBehind;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * G4, G12: a queue pauses for its futures as a helper catches up with them. It goes on afterwards,
 * and so does a neighbour that was behind its fence.
 */
final class PauseAgainstCatchingUp extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final FarBehind backlog;

  PauseAgainstCatchingUp() throws ReflectiveOperationException {
    SoftwareQueue<Runnable> paused = rig.open("paused", 0, 4);
    backlog = new FarBehind(ExecutorInternals.stateOf(paused));
    paused.enqueue(journal.step("paused"));
    paused.fence();
    rig.open("neighbour", 0, 4).enqueue(journal.step("neighbour"));
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.dispatch(0), backlog::completeOne);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactlyInAnyOrder("paused", "neighbour");
  }
}
