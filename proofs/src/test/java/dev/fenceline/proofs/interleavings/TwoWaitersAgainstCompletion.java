package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G3, G9: two threads start to wait as their events complete. Each wakes, and neither early. */
final class TwoWaitersAgainstCompletion extends BlockingRace {
  private final SteppedExecutor<Runnable> rig =
      SteppedExecutor.ofTasks(DeviceKind.INLINE, 1, parker);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").exclusive().capacity(2).open();
  private final Event first;
  private int ranAtFirst;
  private int ranAtFence;

  TwoWaitersAgainstCompletion() {
    queue.enqueue(journal.step("first"));
    first = queue.record();
    queue.enqueue(journal.step("second"));
    rig.dispatch(0);
  }

  @Override
  public List<Act> actors() {
    return List.of(this::awaitFirst, this::synchronize, this::complete);
  }

  private void awaitFirst() throws InterruptedException {
    first.synchronize();
    ranAtFirst = journal.ran.size();
  }

  private void synchronize() throws InterruptedException {
    queue.synchronize();
    ranAtFence = journal.ran.size();
  }

  private void complete() {
    rig.hardware(0).tryRunNext();
    rig.step(0);
  }

  @Override
  public void verify() {
    assertThat(ranAtFirst).isPositive();
    assertThat(ranAtFence).isEqualTo(2);
    assertThat(ExecutorInternals.waitersOn(queue)).isZero();
  }
}
