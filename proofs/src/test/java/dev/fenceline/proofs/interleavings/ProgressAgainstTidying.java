package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G12: a submitted command settles inside its slice, whoever has the token as it ends. */
final class ProgressAgainstTidying extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final QueueState<Runnable> state = ExecutorInternals.stateOf(queue);

  ProgressAgainstTidying() {
    CoreInternals.submitWithNoThread(state, journal.step("submitted"));
    queue.enqueue(journal.step("long"));
    rig.answerSignals();
  }

  @Override
  public List<Act> actors() {
    return List.of(rig.hardware(0)::begin, state.control()::alert);
  }

  @Override
  public void verify() {
    assertThat(queue.stats().finished()).isOne();
  }
}
