package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G9: as the dispatcher stops watching one queue, a command arrives there and on an idle one. */
final class EnqueueAgainstGoingIdle extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> watched = rig.open("watched", 0, 4);
  private final SoftwareQueue<Runnable> idle = rig.open("idle", 0, 4);

  EnqueueAgainstGoingIdle() {
    watched.enqueue(journal.step("first"));
    rig.step(0);
  }

  @Override
  public boolean firstActorSetsTheScene() {
    return true;
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> watched.enqueue(journal.step("watched")),
        () -> idle.enqueue(journal.step("idle")),
        () -> rig.dispatch(0));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactlyInAnyOrder("first", "watched", "idle");
  }
}
