package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    SteppedExecutor<Runnable> unordered = Race.stepped(DeviceKind.TIMED, 1);
    SoftwareQueue<Runnable> own = unordered.executor.newQueue("own");
    own.enqueue(() -> {});
    Event timed = own.recordTimed();
    unordered.dispatch();
    assertThat(ExecutorInternals.stateOf(own).unreadStamps).isOne();

    unordered.runDry();

    assertThat(timed.isComplete()).isTrue();
    assertThat(ExecutorInternals.stateOf(own).unreadStamps).isZero();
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

  @Test
  void aTerminationSettlesAClosedQueuesCommandsWithNoTurn() {
    queue.enqueue(() -> {});
    Event end = queue.closeAsync();

    ExecutorInternals.stateOf(queue).control().terminate(Fault.ofCancel());

    assertThat(end.settled().isComplete()).isTrue();
  }

  @Test
  void aRecordOfAnIdleQueueCutsNoLaterRange() {
    queue.enqueue(() -> {});
    rig.runDry();

    queue.record();

    assertThat(ExecutorInternals.stateOf(queue).marks.firstMarked(0, 8)).isEqualTo(8);
  }

  @Test
  void aQueueThatRecordsSitesKnowsWhereASlotWasAdded() {
    SoftwareQueue<Runnable> debugged = rig.executor.queue("debugged").recordEnqueueSites().open();
    debugged.enqueue(() -> {});

    assertThat(ExecutorInternals.stateOf(debugged).control().siteAt(0)).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallerThatIsAboutToBlockDispatchesItsOwnQueue(boolean onlyUntilConsumed) throws Exception {
    SteppedExecutor<Runnable> driver = Race.stepped(DeviceKind.CALLER_DISPATCHED, 1);
    SoftwareQueue<Runnable> own = driver.executor.newQueue("own");
    own.enqueue(() -> {});
    own.handOver();
    Duration brief = Duration.ofMillis(1);

    assertThat(onlyUntilConsumed ? own.awaitConsumed(brief) : own.synchronize(brief)).isFalse();

    assertThat(driver.hardware(0).batches).hasSize(1);
  }

  @Test
  void aQueueThatCountsFailuresHasOneOnlyOnceACommandHasFailed() {
    SoftwareQueue<Runnable> lenient =
        rig.executor.queue("lenient").errorPolicy(ErrorPolicy.failAtBarrier()).open();
    assertThat(ExecutorInternals.stateOf(lenient).hasFailure()).isFalse();

    lenient.enqueue(new Journal().failing("failing"));
    rig.runDry();

    assertThat(ExecutorInternals.stateOf(lenient).hasFailure()).isTrue();
  }

  @Test
  void aBacklogIsLongFromExactlyItsThreshold() {
    queue.enqueueAll(List.of(() -> {}, () -> {}));
    ScheduledQueue<Runnable> scheduled = ExecutorInternals.stateOf(queue).control().scheduled;

    assertThat(scheduled.hasBacklogOf(2)).isTrue();
    assertThat(scheduled.hasBacklogOf(3)).isFalse();
  }

  @Test
  void aPointIsSettlingJustBeforeItIsSettled() {
    queue.enqueue(() -> {});
    QueuePoint point = ExecutorInternals.stateOf(queue).tailPoint();
    List<Boolean> seen = new ArrayList<>(List.of(point.isSettling()));
    point.whenSettling(() -> seen.addAll(List.of(point.isSettling(), point.isSettled())));
    assertThat(ExecutorInternals.waitersOn(queue)).isOne();

    rig.runDry();

    assertThat(seen).containsExactly(false, true, false);
  }

  @Test
  void itIsSkippingOnlyOnceItsQueueHasFailed() {
    QueuePoint point = ExecutorInternals.stateOf(queue).tailPoint();
    assertThat(point.isSkipping()).isFalse();

    queue.cancel();

    assertThat(point.isSkipping()).isTrue();
  }

  @Test
  void pointsOfTwoEpochsHaveTheirDependenciesReadApart() {
    QueueControl<Runnable> control = ExecutorInternals.stateOf(queue).control();
    Object key = control.record().dependencyKey();
    assertThat(control.record().dependencyKey()).isEqualTo(key);

    queue.cancel();
    queue.reset();

    assertThat(control.record().dependencyKey()).isNotEqualTo(key);
  }

  @Test
  void aProducerThatIsAboutToWaitForRoomDispatchesItsQueueToo() throws Exception {
    SteppedExecutor<Runnable> driver = Race.stepped(DeviceKind.CALLER_DISPATCHED, 1);
    SoftwareQueue<Runnable> full = driver.open("full", 0, 1);
    full.enqueue(() -> {});

    assertThat(full.tryEnqueue(() -> {}, Duration.ofMillis(1))).isFalse();

    assertThat(driver.hardware(0).batches).hasSize(1);
  }
}
