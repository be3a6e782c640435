package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G10: an abort finds each command of a shared queue, even as that is being unpacked. */
final class SharedAbortAgainstTheDispatcher extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").shared().capacity(4).open();
  private List<Runnable> returned;

  SharedAbortAgainstTheDispatcher() {
    queue.enqueueAll(List.of(journal.step("first"), journal.step("second")));
    queue.enqueue(journal.step("third"));
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.step(0), () -> returned = rig.executor.abort());
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(queue.record().settled().isComplete()).isTrue();
    returned.forEach(Runnable::run);
    assertThat(journal.ran).containsExactly("first", "second", "third");
  }
}
