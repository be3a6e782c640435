package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G12: a wait for room that begins as the queue closes, or as its slot is freed, still ends. */
abstract class RoomWaitRace extends Race {
  final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  final SoftwareQueue<Runnable> queue = rig.open("full", 0, 1);
  final Batch<Runnable> running;
  private Line room;

  RoomWaitRace() {
    queue.enqueue(journal.step("long"));
    rig.answerSignals();
    running = rig.hardware(0).begin();
  }

  abstract void endTheWait();

  @Override
  public List<Act> actors() {
    return List.of(
        () -> room = ExecutorInternals.stateOf(queue).roomFutures().lineForRoom(1),
        this::endTheWait);
  }

  @Override
  public void verify() {
    assertThat(room.at(1).isComplete()).isTrue();
    assertThat(ExecutorInternals.stateOf(queue).progress.waiterCount()).isZero();
  }

  static final class AgainstClose extends RoomWaitRace {
    @Override
    void endTheWait() {
      queue.closeAsync();
    }
  }

  static final class AgainstCompletion extends RoomWaitRace {
    @Override
    void endTheWait() {
      running.completed();
    }
  }
}
