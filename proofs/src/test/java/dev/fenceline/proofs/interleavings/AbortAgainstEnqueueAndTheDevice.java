package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;

/** G10: under an abort each accepted command runs or is returned, and never both. */
final class AbortAgainstEnqueueAndTheDevice extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final List<String> accepted = new ArrayList<>(List.of("before"));
  private final Event event;
  private List<Runnable> returned;

  AbortAgainstEnqueueAndTheDevice() {
    queue.enqueue(journal.step("before"));
    event = queue.record();
    rig.dispatch(0);
  }

  @Override
  public boolean firstActorSetsTheScene() {
    return true;
  }

  @Override
  public List<Act> actors() {
    return List.of(
        this::enqueue, () -> returned = rig.executor.abort(), () -> rig.hardware(0).tryRunNext());
  }

  private void enqueue() {
    try {
      queue.enqueue(journal.step("racing"));
      accepted.add("racing");
    } catch (IllegalStateException refused) {
      // The list of accepted commands shows that this one was refused.
    }
  }

  @Override
  public void verify() {
    assertThat(event.isComplete()).isTrue();
    rig.runDry();
    assertThat(queue.record().settled().isComplete()).isTrue();
    returned.forEach(Runnable::run);
    assertThat(journal.ran).isEqualTo(accepted);
  }
}
