package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G6: an arrival has the same place in the line of turns, however many queues are ready. */
class ManyReadyQueuesTest {
  private static final int READY = 200;

  private final SteppedExecutor<Runnable> rig = Race.stepped(DeviceKind.INLINE, 2);
  private final Journal journal = new Journal();
  private final List<SoftwareQueue<Runnable>> ready = new ArrayList<>();

  @BeforeEach
  void fill() {
    for (int i = 0; i < READY; i++) {
      ready.add(rig.open("ready", 0, 4));
      ready.get(i).enqueue(journal.step("ready"));
      ready.get(i).handOver();
    }
  }

  @Test
  void aHighQueueHasTheNextTurn() {
    SoftwareQueue<Runnable> high = openHigh(0);
    giveTurns(1);

    high.enqueue(journal.step("high"));
    giveTurns(1);

    assertThat(journal.ran).containsExactly("ready", "high");
  }

  @Test
  void anArrivalGoesAheadOfTheRunningQueuesNextTurn() {
    SoftwareQueue<Runnable> arriving = rig.open("arriving", 0, 4);
    giveTurns(1);
    rig.dispatch(0);

    arriving.enqueue(journal.step("arrival"));
    ready.get(1).enqueue(journal.step("next turn"));
    rig.runDry();

    assertThat(journal.ran).hasSize(READY + 2).endsWith("arrival", "next turn");
  }

  @Test
  void anArrivalRunsThoughAllAheadOfItAreCancelled() {
    SoftwareQueue<Runnable> arriving = rig.open("arriving", 0, 4);
    giveTurns(1);

    arriving.enqueue(journal.step("arrival"));
    ready.forEach(SoftwareQueue::cancel);
    rig.runDry();

    assertThat(journal.ran).containsExactly("ready", "arrival");
  }

  @Test
  void aFenceOnAnArrivalIsServedBeforeLaterCommands() {
    SoftwareQueue<Runnable> arriving = rig.open("arriving", 0, 4);
    giveTurns(1);

    arriving.enqueue(journal.step("fenced"));
    Event unused = arriving.fence();
    ready.forEach(queue -> queue.enqueue(journal.step("later")));
    rig.runDry();

    assertThat(journal.ran).hasSize(2 * READY + 1);
    assertThat(journal.ran.indexOf("fenced")).isLessThan(journal.ran.indexOf("later"));
  }

  @Test
  void aQueueThatWasLentHighPriorityWhileItsSlotWasUnfilledHasTheNextTurn() {
    SoftwareQueue<Runnable> shared = rig.executor.queue("lent").hardwareQueue(0).shared().open();
    Runnable fill = CoreInternals.claimAndTellNobody(shared.control(), journal.step("lent"));
    openHigh(1).waitFor(shared.record());
    rig.step(1);
    giveTurns(2);

    fill.run();
    CoreInternals.announce(shared.control());
    giveTurns(1);

    assertThat(journal.ran).containsExactly("ready", "ready", "lent");
  }

  @Test
  void anArrivalThatIsCancelledAndClosedLeavesWithNoTurn() {
    SoftwareQueue<Runnable> arriving = rig.open("arriving", 0, 4);
    giveTurns(1);

    arriving.enqueue(journal.step("skipped"));
    arriving.cancel();
    Event unused = arriving.closeAsync();

    assertThat(rig.engine.dispatcher(0).openQueues()).isEqualTo(READY);
  }

  private SoftwareQueue<Runnable> openHigh(int hardwareQueue) {
    return rig.executor.queue("high").hardwareQueue(hardwareQueue).priority(Priority.HIGH).open();
  }

  private void giveTurns(int count) {
    for (int i = 0; i < count; i++) {
      rig.step(0);
    }
  }
}
