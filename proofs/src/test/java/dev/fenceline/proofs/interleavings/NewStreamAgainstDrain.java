package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import java.util.List;

/** A stream that is made as a drain begins is either refused, or found by that drain. */
final class NewStreamAgainstDrain extends Race {
  private final SoftwareQueue<Runnable> queue = stepped(DeviceKind.INLINE, 1).open("stream", 0, 2);
  private final QueueState<?> state = ExecutorInternals.stateOf(queue);
  private boolean wasAccepted;
  private boolean wasFound;

  @Override
  public List<Act> actors() {
    return List.of(
        () -> wasAccepted = isAccepted(queue::asSubscriber),
        () -> {
          state.beginDraining();
          wasFound = state.hasAnOpenStream();
        });
  }

  @Override
  public void verify() {
    assertThat(wasAccepted && !wasFound).isFalse();
    assertThat(state.hasAnOpenStream()).isEqualTo(wasAccepted);
  }
}
