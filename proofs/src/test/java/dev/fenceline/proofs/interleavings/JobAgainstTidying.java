package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * A host thread comes for a shared job and finds its token taken. It is woken again, even if the
 * holder leaves the token to a worker.
 */
final class JobAgainstTidying extends Race {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final QueueControl<?> pinned =
      ExecutorInternals.stateOf(rig.open("pinned", 0, 4)).control();
  private final QueueControl<?> other =
      ExecutorInternals.stateOf(rig.open("other", 0, 4)).control();
  private final SoftwareQueue<Runnable> moving =
      rig.executor.queue("moving").anyHardwareQueue().open();

  JobAgainstTidying() {
    rig.runDry();
    moving.enqueue(journal.step("moving"));
  }

  @Override
  public List<Act> actors() {
    return List.of(
        pinned::alert,
        () -> {
          other.alert();
          rig.dispatch(0);
        });
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactly("moving");
  }
}
