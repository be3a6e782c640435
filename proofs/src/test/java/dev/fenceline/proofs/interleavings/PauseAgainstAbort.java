package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * G6, G10: a slice gives back its grant as an abort freezes it, and each command runs or is
 * returned.
 */
final class PauseAgainstAbort extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 8);
  private List<Runnable> returned;

  PauseAgainstAbort() {
    // The second grant has all the rest.
    queue.enqueueAll(List.of(journal.step("quick"), this::runSlowly, journal.step("last")));
    rig.dispatch(0);
    rig.open("arrival", 0, 1).enqueue(() -> {});
  }

  private void runSlowly() {
    rig.advance(1_000_000);
    journal.step("slow").run();
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> returned = rig.executor.abort(), () -> rig.hardware(0).tryRunNext());
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(queue.record().settled().isComplete()).isTrue();
    returned.forEach(Runnable::run);
    assertThat(journal.ran).containsExactly("quick", "slow", "last");
  }
}
