package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** An owner that gains its permit as a drain begins is refused from its next call on. */
final class DrainAgainstTheOwner extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private volatile boolean hasDrainBegun;
  private boolean wasAcceptedTooLate;

  @Override
  public List<Act> actors() {
    return List.of(
        () -> {
          isAccepted(() -> queue.enqueue(journal.step("racing")));
          wasAcceptedTooLate =
              hasDrainBegun && isAccepted(() -> queue.enqueue(journal.step("late")));
        },
        () -> {
          ExecutorInternals.stateOf(queue).beginDraining();
          hasDrainBegun = true;
        });
  }

  @Override
  public void verify() {
    assertThat(wasAcceptedTooLate).isFalse();
  }
}
