package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In each test the slot's producer tells nobody, as if its check had overtaken its store. */
class UnfilledSlotTest {
  private static final long MILLISECOND = 1_000_000;

  @RegisterExtension final Rig live = new Rig();

  private final Journal journal = new Journal();
  private SteppedExecutor<Runnable> rig;
  private SoftwareQueue<Runnable> queue;

  @ParameterizedTest
  @EnumSource(DeviceKind.class)
  void aSlotThatIsFilledLateRunsAndThenTheTimerRests(DeviceKind kind) {
    Runnable fill = claimOn(kind);
    queue.enqueue(journal.step("behind"));
    for (int i = 0; i < 3; i++) {
      passAMillisecond();
    }
    assertThat(journal.ran).isEmpty();

    fill.run();
    passAMillisecond();

    assertThat(journal.ran).containsExactly("late", "behind");
    assertThat(rig.engine.workers()).allMatch(worker -> worker.step() == HardwareQueue.NEVER);
  }

  @Test
  void anotherQueueRunsMeanwhile() {
    Runnable unused = claimOn(DeviceKind.INLINE);

    rig.open("other", 0, 4).enqueue(journal.step("other"));
    rig.runDry();

    assertThat(journal.ran).containsExactly("other");
  }

  @Test
  void aSlotThatIsSkippedSettlesWithNoTurnOnTheDevice() {
    Runnable fill = claimOn(DeviceKind.INLINE);
    Event event = queue.record();
    queue.cancel();
    rig.dispatch();

    fill.run();
    assertThat(event.settled().isComplete()).isFalse();
    rig.advance(MILLISECOND);
    rig.dispatch();

    assertThat(event.settled().isComplete()).isTrue();
  }

  @Test
  void theSlotOfAMovingQueueRunsToo() {
    rig = SteppedExecutor.ofHost(2);
    queue = rig.executor.queue("queue").shared().anyHardwareQueue().open();
    Runnable fill = claim();

    fill.run();
    passAMillisecond();

    assertThat(journal.ran).containsExactly("late");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void afterALossItSettlesAndHoldsUpNothingElse() throws Exception {
    WorkExecutor<Runnable> executor = live.start(1);
    SoftwareQueue<Runnable> neighbour = executor.newQueue("neighbour");
    SoftwareQueue<Runnable> shared = executor.queue("shared").shared().open();
    Gate first = live.hold(neighbour);
    Runnable fill = CoreInternals.claimAndTellNobody(shared.control(), Rig.NO_OP);
    Event claimed = shared.record();

    CoreInternals.lose(shared.control(), new IllegalStateException("lost"));
    first.open();
    Rig.until(() -> neighbour.record().settled().isComplete());
    shared.cancel();
    Rig.until(() -> liveThreads() == 1);
    assertThat(claimed.settled().isComplete()).isFalse();
    fill.run();

    Rig.until(() -> claimed.settled().isComplete() && liveThreads() == 0);
    assertThat(executor.lossCause()).isPresent();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void anExecutorThatWasLostMeanwhileLetsGoOfTheQueue() {
    WorkExecutor<Runnable> executor = live.start(1);

    Rig.untilCollected(loseAtAnUnfilledSlot(executor));

    assertThat(executor.lossCause()).isPresent();
  }

  private WeakReference<?> loseAtAnUnfilledSlot(WorkExecutor<Runnable> executor) {
    SoftwareQueue<Runnable> shared = executor.queue("shared").shared().open();
    Runnable fill = CoreInternals.claimAndTellNobody(shared.control(), Rig.NO_OP);
    CoreInternals.lose(shared.control(), new IllegalStateException("lost"));
    Rig.until(() -> liveThreads() == 1);
    fill.run();
    Rig.until(() -> liveThreads() == 0);
    return new WeakReference<>(shared.control().state);
  }

  private long liveThreads() {
    return live.threads.stream().filter(Thread::isAlive).count();
  }

  private Runnable claimOn(DeviceKind kind) {
    rig = Race.stepped(kind, 1);
    queue = rig.executor.queue("queue").shared().capacity(4).open();
    return claim();
  }

  private Runnable claim() {
    Runnable fill = CoreInternals.claimAndTellNobody(queue.control(), journal.step("late"));
    CoreInternals.announce(queue.control());
    rig.runDry();
    return fill;
  }

  private void passAMillisecond() {
    rig.advance(MILLISECOND);
    rig.dispatch();
    rig.runDry();
  }
}
