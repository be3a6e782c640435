package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.junit.jupiter.api.Test;

/** The turns of a thread that the device has brought. The test plays that thread. */
class BorrowedTurnTest {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final HostRunner<Runnable> runner = rig.runner(0);
  private final Journal journal = new Journal();

  @Test
  void aTurnIsDueFromAWakeUpUntilAStepFindsNothing() {
    SoftwareQueue<Runnable> queue = rig.open("q", 0, 8);
    takeTurns();

    queue.enqueue(journal.step("first"));
    assertThat(runner.isTurnDue()).isTrue();
    runner.serveOnce();
    queue.enqueue(journal.step("with no wake-up"));
    takeTurns();

    assertThat(journal.ran).containsExactly("first", "with no wake-up");
  }

  @Test
  void aJobMakesATurnDueAndIsGivenBackAfterIt() {
    SoftwareQueue<Runnable> moving = rig.executor.queue("moving").anyHardwareQueue().open();
    runner.setBorrowedThread(Thread.currentThread());
    takeTurns();

    moving.enqueue(journal.step("borrowed"));
    assertThat(runner.isTurnDue()).isTrue();
    runner.serveOnce();
    moving.enqueue(journal.step("elsewhere"));
    rig.step(1);

    assertThat(journal.ran).containsExactly("borrowed", "elsewhere");
  }

  @Test
  void itHasItsPlaceUntilThatIsTakenAway() {
    runner.setBorrowedThread(Thread.currentThread());
    assertThat(runner.hasBorrowedCurrentThread()).isTrue();

    runner.setBorrowedThread(null);

    assertThat(runner.isBorrowed()).isFalse();
  }

  @Test
  void noTurnIsDueAfterAStop() {
    rig.open("q", 0, 8).enqueue(journal.step("never"));

    rig.engine.stopThreads();

    assertThat(runner.isTurnDue()).isFalse();
  }

  @Test
  void aThreadThatStandsInRepeatsItsDutyUntilAStop() {
    runner.serveInstead(
        () -> {
          journal.step("cycle").run();
          if (journal.ran.size() == 3) {
            rig.engine.stopThreads();
          }
          return 0;
        });

    assertThat(journal.ran).hasSize(3);
  }

  @Test
  void aTidyTellsWhetherItFoundAQueueThatIsReady() {
    assertThat(runner.tidyAndFindWork()).isFalse();
    rig.open("q", 0, 8).enqueue(journal.step("ready"));
    assertThat(runner.tidyAndFindWork()).isTrue();

    runner.token.takeOrMark();

    assertThat(runner.tidyAndFindWork()).isFalse();
  }

  @Test
  void workThatMovesMayNeedAnyThreadThatTheDeviceHasBrought() {
    SteppedExecutor<String> borrowing =
        SteppedExecutor.ofLabels(2, Trait.IN_ORDER, Trait.RUNS_INLINE, Trait.BRINGS_THREADS);
    SoftwareQueue<String> moving = borrowing.executor.queue("moving").anyHardwareQueue().open();
    QueuePoint point = ExecutorInternals.stateOf(moving).tailPoint();
    assertThat(point.isRunByCurrentThread()).isFalse();

    borrowing.runner(1).setBorrowedThread(Thread.currentThread());

    assertThat(point.isRunByCurrentThread()).isTrue();
    assertThat(borrowing.runner(1).hostThread.isBorrowed()).isTrue();
  }

  private void takeTurns() {
    for (int turns = 0; runner.isTurnDue(); turns++) {
      assertThat(turns).isLessThan(10);
      runner.serveOnce();
    }
  }
}
