package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G9: the dispatcher comes back to a slot that was filled late, though its timer is stopping. */
public final class UnfilledSlotAgainstTheStop extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final QueueControl<Runnable> queue =
      ExecutorInternals.stateOf(rig.executor.queue("queue").shared().capacity(4).open()).control();
  private final Worker worker = rig.engine.workerFor(0);
  private final Runnable fill = CoreInternals.claimAndTellNobody(queue, journal.step("late"));

  @Override
  public List<Act> actors() {
    return List.of(
        queue::alert,
        () -> {
          fill.run();
          worker.stop();
          queue.dispatcher.context.timer().detach(queue.state.parker);
        });
  }

  @Override
  public void verify() {
    assertThat(queue.scheduled.horizon).isOne();
  }
}
