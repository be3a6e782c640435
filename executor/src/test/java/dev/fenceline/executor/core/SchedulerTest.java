package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which lists a queue is in. */
class SchedulerTest {
  private SteppedExecutor<Runnable> rig;
  private Scheduler<Runnable> scheduler;

  @Test
  void onlyTheLatestFailedQueuesAreKept() {
    start(DeviceKind.INLINE);
    List<SoftwareQueue<Runnable>> queues =
        Stream.generate(this::open).limit(2 * UnreportedFailures.LIMIT).toList();

    queues.subList(1, queues.size()).forEach(SoftwareQueue::cancel);
    assertThat(queues).filteredOn(queue -> scheduled(queue).isLinked()).hasSize(queues.size() - 1);
    queues.get(0).cancel();

    assertThat(queues)
        .filteredOn(queue -> scheduled(queue).isLinked())
        .hasSize(UnreportedFailures.LIMIT)
        .contains(queues.get(0))
        .doesNotContain(queues.get(1));
  }

  @Test
  void aQueueBehindAClaimAsksNoSliceToMakeWay() {
    start(DeviceKind.INLINE);
    SoftwareQueue<Runnable> fenced = open();
    open().enqueue(() -> {});
    fenced.enqueue(() -> {});
    fenced.fence();

    rig.dispatch(0);

    assertThat(scheduler.hasBlockedQueue()).isTrue();
    assertThat(scheduler.hasUrgentQueue()).isFalse();
  }

  @Test
  void aBacklogOutranksNormalQueuesExactlyWhileItIsLentHighPriority() {
    start(DeviceKind.CALLER_DISPATCHED);
    SoftwareQueue<Runnable> backlog = open();
    ScheduledQueue<Runnable> neighbour = scheduled(open());
    IntStream.range(0, 10).forEach(i -> backlog.enqueue(() -> {}));
    rig.dispatch();
    PriorityLender lender = new PriorityLender(() -> {}, Runnable::run);

    lender.lendTo(scheduled(backlog).control.record());
    assertThat(scheduler.quota.admits(neighbour)).isFalse();

    lender.withdraw();
    assertThat(scheduler.quota.admits(neighbour)).isTrue();
  }

  @Test
  void aRestingClaimThatIsOverLeavesNoWaiterOnItsSource() {
    start(DeviceKind.INLINE);
    SoftwareQueue<Runnable> source = open();
    SoftwareQueue<Runnable> held = open();
    source.waitFor(Timeline.create("never").at(1));
    held.waitFor(source.record());
    held.fence();
    open().enqueue(() -> {});
    rig.runDry();
    assertThat(ExecutorInternals.waitersOn(source)).as("the wait and the claim").isEqualTo(2);

    held.cancel();

    assertThat(ExecutorInternals.waitersOn(source)).isZero();
  }

  @Test
  void aLoanEndsInTheTurnThatSubmitsItsLastCommand() {
    start(DeviceKind.CALLER_DISPATCHED);
    SoftwareQueue<Runnable> lent = open();
    lent.enqueue(() -> {});
    new PriorityLender(() -> {}, Runnable::run).lendTo(scheduled(lent).control.record());
    assertThat(scheduled(lent).high).isTrue();

    scheduler.visit(scheduled(lent), true);

    assertThat(scheduled(lent).high).isFalse();
  }

  private void start(DeviceKind kind) {
    rig = Race.stepped(kind, 1);
    scheduler = rig.engine.dispatcher(0).scheduler;
  }

  private SoftwareQueue<Runnable> open() {
    return rig.executor.newQueue("q");
  }

  private static ScheduledQueue<Runnable> scheduled(SoftwareQueue<Runnable> queue) {
    return ExecutorInternals.stateOf(queue).control().scheduled;
  }
}
