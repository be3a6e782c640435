package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G8: a queue that ends while its producer announces it leaves the executor, once. */
final class AnnouncementAgainstTheEnd extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 2);

  AnnouncementAgainstTheEnd() {
    queue.enqueue(() -> {}); // With its permit, the producer does nothing after it has announced.
    rig.runDry();
  }

  @Override
  public boolean firstActorSetsTheScene() {
    return true;
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> isAccepted(() -> queue.enqueue(journal.step("skipped"))), this::cancelAndClose);
  }

  private void cancelAndClose() {
    queue.cancel();
    queue.closeAsync();
  }

  @Override
  public void verify() {
    if (CoreInternals.hasArrivals(rig.engine.dispatcher(0))) { // Their room goes by this count.
      assertThat(rig.engine.dispatcher(0).openQueues()).isOne();
    }
    rig.runDry();
    assertThat(journal.ran).isEmpty();
    assertThat(rig.engine.queues()).isEmpty();
    assertThat(rig.engine.dispatcher(0).openQueues()).isZero();
  }
}
