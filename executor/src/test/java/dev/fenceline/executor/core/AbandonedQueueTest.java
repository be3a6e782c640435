package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.rig.QuietLog;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of the work behind a command that the watchdog has given up. */
class AbandonedQueueTest {
  private final SteppedExecutor<String> rig =
      SteppedExecutor.ofLabels(2, Trait.IN_ORDER, Trait.CAN_SKIP, Trait.DEVICE_WAITS);
  private final SoftwareQueue<String> queue =
      rig.executor.queue("stuck").hardwareQueue(0).shared().open();
  private final QueueState<String> state = ExecutorInternals.stateOf(queue);

  @BeforeEach
  void beginACommandThatNeverEnds() {
    QuietLog.install();
    queue.enqueue("endless");
    rig.dispatch();
    rig.hardware(0).begin();
  }

  @AfterEach
  void restoreTheLog() {
    QuietLog.uninstall();
  }

  @Test
  void aQueueThatWaitsForWorkWhichWillNeverBeSubmittedIsTold() {
    queue.waitFor(Timeline.create("never").at(1));
    queue.enqueue("held");
    SoftwareQueue<String> waiter = rig.executor.queue("waiter").hardwareQueue(1).exclusive().open();
    waiter.waitFor(queue.record());
    Event behind = waiter.record();
    rig.dispatch();
    assertThat(Status.of(behind)).isEqualTo(Status.PENDING);

    Failure stall = state.control().failureAt(0, FaultKind.STALLED, new Error("stalled"));
    state.latestEpoch().fail(stall);
    state.abandon(stall);

    assertThat(Status.of(behind)).isEqualTo(Status.FAILED);
  }

  @Test
  void workSinceAResetIsGivenUpWithIt() {
    giveUp();
    queue.reset();

    queue.enqueue("behind");
    giveUp();

    assertThat(state.newestEpoch().number).isOne();
    assertThat(state.newestEpoch().isAbandoned()).isTrue();
    assertThat(Status.of(queue.record())).isEqualTo(Status.FAILED);
  }

  @Test
  void aWaiterIsToldOfSlotsThatWereAcceptedJustAsTheQueueWasGivenUp() {
    Failure stall = state.control().failureAt(0, FaultKind.STALLED, new Error("stalled"));
    giveUp();
    queue.reset();
    queue.enqueue("behind");
    AtomicBoolean wasTold = new AtomicBoolean();
    state.tailPoint().whenComplete(() -> wasTold.set(true));
    assertThat(wasTold).isFalse();

    state.abandon(stall);

    assertThat(wasTold).isTrue();
  }

  @Test
  void aCommandBehindAWaitForItFailsAsItIsAddedAlsoAfterAReset() {
    SoftwareQueue<String> waiter = rig.executor.queue("waiter").hardwareQueue(1).shared().open();
    waiter.waitFor(queue.record());
    giveUp();
    rig.dispatch();
    assertThat(waiter.reset()).isPresent();
    QueueState<String> waiting = ExecutorInternals.stateOf(waiter);

    assertThat(waiter.tryEnqueue("behind")).isTrue();

    assertThat(waiting.tailPoint().isComplete()).isTrue();
    assertThat(waiting.tailPoint().failure()).isNotNull();
  }

  private void giveUp() {
    ExecutorInternals.failAsStalled(queue, 0, new Error("stalled"));
  }
}
