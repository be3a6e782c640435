package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * G7, G10: a shared queue's producer takes the permit and uses it, as another thread stops the
 * queue. What was accepted runs or is skipped, and nothing is accepted once the stop has returned.
 */
abstract class SharedPermitRace extends Race {
  final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  final SoftwareQueue<Runnable> queue = rig.executor.queue("queue").shared().capacity(8).open();
  private volatile boolean hasStopped;
  private int accepted;
  private boolean wasAcceptedTooLate;

  abstract void stop();

  @Override
  public List<Act> actors() {
    return List.of(
        () -> {
          add(); // A thread's first command needs no permit.
          add();
          add();
        },
        () -> {
          stop();
          hasStopped = true;
        });
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(wasAcceptedTooLate).isFalse();
    assertThat(journal.ran.size() + queue.stats().skipped()).isEqualTo(accepted);
  }

  private void add() {
    boolean isTooLate = hasStopped;
    if (isAccepted(() -> queue.enqueue(journal.step("command")))) {
      accepted++;
      wasAcceptedTooLate |= isTooLate;
    }
  }

  static final class PermitAgainstClose extends SharedPermitRace {
    @Override
    void stop() {
      queue.closeAsync();
    }
  }

  static final class PermitAgainstCancel extends SharedPermitRace {
    @Override
    void stop() {
      queue.cancel();
    }
  }

  static final class PermitAgainstDrain extends SharedPermitRace {
    @Override
    void stop() {
      ExecutorInternals.stateOf(queue).beginDraining();
    }
  }
}
