package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.Rig;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A queue that is too far behind with its futures starts no command until they catch up. */
class PausedQueueTest {
  private final Journal journal = new Journal();
  private SteppedExecutor<Runnable> rig;
  private SoftwareQueue<Runnable> queue;
  private FarBehind futures;

  @ParameterizedTest
  @EnumSource
  void itGoesOnWhenOneIsCompleted(DeviceKind kind) throws Exception {
    pause(kind);
    QueueControl<Runnable> control = ExecutorInternals.stateOf(queue).control();
    control.alert();
    rig.runDry();
    assertThat(journal.ran).isEmpty();
    assertThat(control.isPaused()).isTrue();

    futures.completeOne();
    assertThat(control.isPaused()).isFalse();
    rig.runDry();

    assertThat(journal.ran).containsExactly("paused");
  }

  @ParameterizedTest
  @EnumSource
  void itsFenceRestsMeanwhileAndThenCountsAgain(DeviceKind kind) throws Exception {
    pause(kind);
    SoftwareQueue<Runnable> neighbour = rig.executor.newQueue("neighbour");
    queue.fence();
    neighbour.enqueue(journal.step("meanwhile"));
    rig.runDry();

    neighbour.enqueue(journal.step("later"));
    futures.completeOne();
    rig.runDry();

    assertThat(journal.ran).containsExactly("meanwhile", "paused", "later");
  }

  @Test
  void itHasNoRoomForAnotherFutureUntilTheyHaveCaughtUp() throws Exception {
    pause(DeviceKind.INLINE);
    Line room = ExecutorInternals.stateOf(queue).roomFutures().lineForRoom(1);
    assertThat(queue.trySubmit(journal.step("refused"))).isEmpty();
    assertThat(room.value()).isZero();

    futures.completeAll();

    assertThat(room.value()).isOne();
  }

  @Test
  void aThreadThatMustNotWaitSubmitsAllTheSameUnlessItOnlyTries() throws Exception {
    pause(DeviceKind.INLINE);

    Role.runAsService(
        () -> {
          assertThat(queue.trySubmit(journal.step("refused"))).isEmpty();
          assertThat(queue.submit(journal.step("accepted"))).isNotDone();
        });

    assertThat(queue.stats().accepted()).isEqualTo(2);
    rig.executor.abort();
  }

  @Test
  void aCallThatGivesUpLeavesNoWaiterBehind() throws Exception {
    pause(DeviceKind.INLINE);
    ExecutorInternals.stateOf(queue).control().alert();

    assertThat(queue.trySubmit(journal.step("refused"))).isEmpty();

    assertThat(futures.waiterCount()).as("the pause's own").isOne();
  }

  @Test
  void aSubmitThatWasBlockedGoesOnOnceTheyHaveCaughtUp() throws Exception {
    pause(DeviceKind.INLINE);
    queue.handOver();
    FutureTask<?> submit = new FutureTask<>(() -> queue.submit(journal.step("held back")));
    new Thread(submit).start();
    Rig.until(() -> futures.waiterCount() == 2);

    futures.completeAll();

    assertThat(submit.get()).isNotNull();
    assertThat(queue.stats().accepted()).isEqualTo(2);
    rig.executor.abort();
  }

  @Test
  void aQueueBehindItsFenceGoesOnAsItPauses() throws Exception {
    rig = Race.stepped(DeviceKind.INLINE, 1);
    rig.executor.newQueue("neighbour").enqueue(journal.step("neighbour"));
    queue = rig.executor.newQueue("q");
    futures = new FarBehind(ExecutorInternals.stateOf(queue));
    queue.enqueue(journal.step("paused"));
    queue.fence();

    rig.runDry();

    assertThat(journal.ran).containsExactly("neighbour");
  }

  private void pause(DeviceKind kind) throws ReflectiveOperationException {
    rig = Race.stepped(kind, 1);
    queue = rig.executor.newQueue("q");
    futures = new FarBehind(ExecutorInternals.stateOf(queue));
    queue.enqueue(journal.step("paused"));
    rig.runDry();
  }
}
