package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.SteppedExecutor;
import java.util.List;

/** G9: as the dispatcher stops watching one queue, a command arrives there and on an idle one. */
final class EnqueueAgainstGoingIdle extends Race {
  private final SteppedExecutor rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> watched = rig.open("watched", 0, 4);
  private final SoftwareQueue<Runnable> idle = rig.open("idle", 0, 4);

  EnqueueAgainstGoingIdle() {
    watched.enqueue(journal.step("first"));
    rig.step(0);
  }

  @Override
  boolean firstActorSetsTheScene() {
    return true;
  }

  @Override
  List<Act> actors() {
    return List.of(
        () -> watched.enqueue(journal.step("watched")),
        () -> idle.enqueue(journal.step("idle")),
        () -> rig.dispatch(0));
  }

  @Override
  void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactlyInAnyOrder("first", "watched", "idle");
  }
}
