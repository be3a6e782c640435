package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G10: an abort returns each command that was accepted, even one whose slot is not yet filled. */
final class SharedEnqueueAgainstAbort extends BlockingRace {
  private final SteppedExecutor<Runnable> rig =
      SteppedExecutor.ofTasks(DeviceKind.INLINE, 1, parker);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").shared().capacity(4).open();
  private int accepted;
  private List<Runnable> returned;

  @Override
  public List<Act> actors() {
    return List.of(this::enqueueTwice, () -> returned = rig.executor.abort());
  }

  /** A thread's first command is packed, and its second is not. */
  private void enqueueTwice() {
    while (accepted < 2 && isAccepted(() -> queue.enqueue(journal.step("command")))) {
      accepted++;
    }
  }

  @Override
  public void verify() {
    assertThat(returned).hasSize(accepted);
    assertThat(queue.record().settled().isComplete()).isTrue();
  }
}
