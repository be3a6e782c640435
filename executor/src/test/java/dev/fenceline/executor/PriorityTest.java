package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriorityTest {
  private static final long SLOW = 1_000_000;

  private final SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1, Trait.IN_ORDER);
  private final List<String> ran = stepped.device.ran;
  private final SoftwareQueue<String> normal = stepped.executor.newQueue("normal");
  private final SoftwareQueue<String> high = open("high");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void highOvertakesAllThatTheDeviceDoesNotYetHave(boolean fenced) {
    SteppedExecutor.fill(normal, 100);
    if (fenced) {
      normal.fence();
    }
    stepped.dispatch();
    int onDevice = stepped.hardware(0).commandsHeld();

    SteppedExecutor.fill(high, 6);
    stepped.runAll(SLOW);

    assertThat(ran.subList(onDevice, onDevice + 6)).containsOnly("high");
    assertThat(ran).hasSize(106);
  }

  @Test
  void aHighFenceHoldsBackBothPriorities() {
    SoftwareQueue<String> rival = open("rival");
    SteppedExecutor.fill(high, 30);
    high.fence();
    SteppedExecutor.fill(rival, 5);
    SteppedExecutor.fill(normal, 5);

    stepped.runAll(SLOW);

    assertThat(ran.subList(0, 30)).containsOnly("high");
    assertThat(ran).hasSize(40);
  }

  @Test
  void aHighFenceThatFollowsANormalOneDoesNotFreeTheCommandsBehindThat() {
    SoftwareQueue<String> later = stepped.executor.newQueue("later");
    SteppedExecutor.fill(normal, 30);
    normal.fence();
    SteppedExecutor.fill(later, 5);
    stepped.dispatch();
    SteppedExecutor.fill(high, 200);
    high.fence();
    stepped.runAll(SLOW);

    assertThat(ran.lastIndexOf("normal")).isLessThan(ran.indexOf("later"));
  }

  @Test
  void onAHostDeviceANormalQueueHasOneTurnForEightHighOnes() {
    SteppedExecutor<String> host = SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.RUNS_INLINE);
    SteppedExecutor.fill(
        host.executor.queue("high").priority(Priority.HIGH).maxInFlight(1).open(), 100);
    SteppedExecutor.fill(host.executor.queue("normal").maxInFlight(1).open(), 100);
    host.runDry();

    assertThat(Collections.frequency(host.device.ran.subList(0, 90), "normal")).isEqualTo(10);
  }

  @Test
  void aNormalFenceStillHoldsBackNormalQueuesBesideAHighBacklog() {
    SoftwareQueue<String> later = stepped.executor.newQueue("later");
    SteppedExecutor.fill(high, 200);
    SteppedExecutor.fill(normal, 10);
    normal.fence();
    SteppedExecutor.fill(later, 10);

    stepped.runAll(SLOW);

    assertThat(ran.lastIndexOf("normal")).isLessThan(ran.indexOf("later"));
  }

  @ParameterizedTest
  @CsvSource({"true,1", "true,100", "false,1"})
  void aHighBacklogLeavesEachNormalQueueItsShare(boolean inOrder, int depth) {
    SteppedExecutor<String> rig =
        inOrder ? SteppedExecutor.ofLabels(1, Trait.IN_ORDER) : SteppedExecutor.ofLabels(1);
    rig.hardware(0).room = depth;
    SteppedExecutor.fill(rig.executor.queue("high").priority(Priority.HIGH).open(), 1000);
    Stream.of("a", "b").forEach(name -> SteppedExecutor.fill(rig.executor.newQueue(name), 1000));

    rig.runAll(SLOW);

    List<String> contended = rig.device.ran.subList(0, 900);
    assertThat(Collections.frequency(contended, "a")).isBetween(45, 55);
    assertThat(Collections.frequency(contended, "b")).isBetween(45, 55);
    assertThat(rig.device.ran).hasSize(3000);
  }

  @Test
  void aHighQueueThatIsHeldOrCancelledHoldsNobodyBack() {
    SoftwareQueue<String> cancelled = open("cancelled");
    high.waitFor(Timeline.create("never").at(1));
    SteppedExecutor.fill(high, 10);
    SteppedExecutor.fill(cancelled, 10);
    SteppedExecutor.fill(normal, 10);
    stepped.dispatch();

    cancelled.cancel();
    stepped.runAll(SLOW);

    assertThat(ran).hasSize(10).containsOnly("normal");
  }

  @Test
  void aHighCommandThatNeverEndsDoesNotStopADeviceThatIsOutOfOrder() {
    SteppedExecutor<String> rig = SteppedExecutor.ofLabels(1);
    SteppedExecutor.fill(
        rig.executor.queue("high").priority(Priority.HIGH).maxInFlight(1).open(), 5);
    rig.dispatch();
    rig.hardware(0).begin();

    SteppedExecutor.fill(rig.executor.newQueue("normal"), 5);
    rig.runAll(SLOW);

    assertThat(Collections.frequency(rig.device.ran, "normal")).isEqualTo(5);
  }

  @Test
  void aRunOfHighWorkOwesNormalQueuesOneBatchAndNoMore() {
    SteppedExecutor.fill(high, 20);
    stepped.runAll(SLOW);
    ran.clear();
    IntStream.range(0, 100)
        .forEach(i -> SteppedExecutor.fill(stepped.executor.newQueue("normal"), 2));
    SteppedExecutor.fill(high, 1);

    stepped.runAll(SLOW);

    assertThat(ran.indexOf("high")).isBetween(0, 1);
  }

  private SoftwareQueue<String> open(String name) {
    return stepped.executor.queue(name).priority(Priority.HIGH).open();
  }
}
