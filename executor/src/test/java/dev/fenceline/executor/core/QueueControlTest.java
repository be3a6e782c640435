package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class QueueControlTest {

  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final SoftwareQueue<Runnable> queue = rig.executor.newQueue("q");

  @Test
  void aCancelSkipsOnlyTheSlotsThatHaveNotRun() {
    QueueControl<Runnable> control = ExecutorInternals.stateOf(queue).control();
    queue.enqueue(() -> {});
    rig.runDry();
    queue.enqueue(() -> {});

    queue.cancel();

    assertThat(control.skips(0)).isFalse();
    assertThat(control.skips(1)).isTrue();
  }

  @Test
  void aStallThatIsReportedForAnIdleQueueLapses() {
    ExecutorInternals.failAsStalled(queue, 0, new Error("too late"));
    rig.runDry();

    queue.enqueue(() -> {});
    Event done = queue.record();
    rig.runDry();

    assertThat(done.isComplete()).isTrue();
    assertThat(done.failure()).isEmpty();
  }

  @Test
  void aTimedEventCountsAsUnreadOnlyUntilItsClockHasBeenRead() {
    queue.enqueue(() -> {});
    Event timed = queue.recordTimed();

    rig.runDry();

    assertThat(timed.isComplete()).isTrue();
    assertThat(ExecutorInternals.stateOf(queue).unreadStamps).isZero();
  }

  @Test
  void aProducerWhoseLastCommandHasRunIsNotToldOfALaterCancelThatWasReset() {
    SoftwareQueue<Runnable> shared = rig.executor.queue("shared").shared().open();
    shared.enqueue(() -> {});
    rig.runDry();
    CompletableFuture.runAsync(
            () -> {
              shared.cancel();
              assertThat(shared.reset()).isPresent();
            })
        .join();

    assertThat(shared.tryEnqueue(() -> {})).isTrue();
  }
}
