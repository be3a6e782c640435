package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** A command whose future is cancelled, beside a cancel of its queue, runs or is skipped once. */
final class WithdrawalAgainstTheDevice extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final Runnable withdraw;
  private final Event end;

  WithdrawalAgainstTheDevice() {
    QueueState<Runnable> state = ExecutorInternals.stateOf(queue);
    CoreInternals.submitWithNoThread(state, journal.step("first"));
    withdraw = CoreInternals.submitWithNoThread(state, journal.step("withdrawn"));
    queue.enqueue(journal.step("last"));
    end = queue.record();
    rig.dispatch(0);
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.hardware(0).tryRunNext(), withdraw::run, queue::cancel);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran.size() + queue.stats().skipped()).isEqualTo(3);
    assertThat(journal.ran).doesNotHaveDuplicates();
    assertThat(end.isComplete()).isTrue();
    assertThat(end.failure().isEmpty()).isEqualTo(journal.ran.contains("last"));
  }
}
