package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The turns between a stepped device's moves and its dispatcher. */
class SteppedFeederTest {
  private final SteppedExecutor<String> rig =
      SteppedExecutor.ofLabels(1, Trait.TIMED, Trait.STEPPED);
  private final DriverFeeder<String> feeder = (DriverFeeder<String>) rig.engine.dispatcher(0);
  private final SoftwareQueue<String> queue = rig.executor.newQueue("q");

  /** For each move, how many commands the device had. */
  private final List<Integer> found = new ArrayList<>();

  @Test
  void aQuietDeviceIsAskedOnceWhetherToMove() {
    AtomicInteger questions = new AtomicInteger();

    feeder.step(() -> questions.incrementAndGet() > 0, this::moveOnce, SystemParker.INSTANCE);

    assertThat(questions).hasValue(1);
    assertThat(found).containsExactly(0);
  }

  @Test
  void aMoveFindsWhatWasEnqueuedAsItBecameWanted() {
    feeder.step(
        () -> queue.stats().accepted() > 0 || queue.tryEnqueue("just in time"),
        this::moveOnce,
        SystemParker.INSTANCE);

    assertThat(found).containsExactly(1);
  }

  @Test
  void aDeviceThatHasThrownIsNotMovedAgain() {
    Error broken = new Error("broken");
    rig.hardware(0).onOffer =
        () -> {
          throw broken;
        };
    queue.enqueue("refused");

    assertThat(feeder.step(() -> true, this::moveOnce, SystemParker.INSTANCE)).isFalse();

    assertThat(found).isEmpty();
    assertThat(rig.executor.lossCause()).containsSame(broken);
  }

  @Test
  void eachCallbackThatIsDueIsListedForAClose() {
    for (String name : List.of("a", "b")) {
      rig.executor.newQueue(name).callback(() -> {}, neverRun -> {});
    }

    assertThat(ExecutorInternals.stateOf(queue).placement.steppedTime().dueCallbacks()).hasSize(2);
    rig.executor.abort();
  }

  @Test
  void runningTimeOnTellsWhetherItMoved() {
    FastForward<String> time = CoreInternals.timeOf(ExecutorInternals.stateOf(queue).control());
    AtomicInteger cyclesLeft = new AtomicInteger(2);
    rig.hardware(0).onSkipAhead = () -> cyclesLeft.getAndDecrement() > 0;

    assertThat(time.runWhile(() -> true)).isTrue();
    assertThat(time.runWhile(() -> true)).isFalse();
  }

  @Test
  void aMoveFindsAllOfABacklogThatTheDeviceTakesABatchAtATime() {
    for (int i = 0; i < 200; i++) {
      queue.enqueue("output");
      queue.record();
    }
    AtomicInteger offers = new AtomicInteger();
    rig.hardware(0).onOffer = () -> rig.hardware(0).room = offers.incrementAndGet() % 2 * 200;

    feeder.step(() -> true, this::moveOnce, SystemParker.INSTANCE);

    assertThat(found).containsExactly(200);
  }

  private boolean moveOnce() {
    found.add(rig.hardware(0).commandsHeld());
    return false;
  }
}
