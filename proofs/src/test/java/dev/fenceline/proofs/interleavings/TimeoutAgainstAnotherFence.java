package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.List;

/** G4, G8: a synchronize that times out leaves no waiter, and withdraws no claim but its own. */
final class TimeoutAgainstAnotherFence extends BlockingRace {
  private final SteppedExecutor<Runnable> rig =
      SteppedExecutor.ofTasks(DeviceKind.CALLER_DISPATCHED, 1, parker);
  private final SoftwareQueue<Runnable> queue = rig.executor.queue("queue").maxInFlight(1).open();
  private boolean succeeded;

  TimeoutAgainstAnotherFence() {
    queue.enqueue(journal.step("first"));
    queue.enqueue(journal.step("second"));
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> succeeded = queue.synchronize(Duration.ofDays(1)),
        queue::fence,
        () -> rig.dispatch(0));
  }

  @Override
  public void verify() {
    assertThat(succeeded).isFalse();
    assertThat(ExecutorInternals.waitersOn(queue)).isZero();
    rig.open("neighbour", 0, 1).enqueue(journal.step("late"));
    rig.runDry();
    assertThat(journal.ran).containsExactly("first", "second", "late");
  }
}
