package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.core.Claim;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** G6 on a host device, after a queue's commands have turned from fast to slow. */
class TimeSlicingTest {
  private static final long SLOW_NANOS = 2_000_000;

  private final SteppedExecutor<String> stepped =
      SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.CAN_SKIP, Trait.RUNS_INLINE);
  private final SoftwareQueue<String> bulk = stepped.executor.newQueue("bulk");
  private final SoftwareQueue<String> other = stepped.executor.newQueue("other");
  private final List<String> ran = new ArrayList<>();
  private final List<String> numbers = IntStream.range(0, 400).mapToObj(String::valueOf).toList();

  private long nanosEach = SLOW_NANOS;
  private Runnable inThirdCommand = () -> {};

  /**
   * The first commands take no time, so that the slice is in the middle of its largest grant when
   * they turn slow.
   */
  @BeforeEach
  void enqueueFastAndThenSlowCommands() {
    bulk.enqueueAll(Collections.nCopies(30, "fast"));
    bulk.enqueueAll(numbers);
    bulk.handOver(); // JUnit runs the test on another thread.
  }

  @ParameterizedTest
  @CsvSource({"2000000, 3", "1000, 10"})
  void anArrivalWaitsForOneCommandOrTenMicroseconds(long nanos, int ahead) {
    nanosEach = nanos;
    inThirdCommand = () -> other.enqueue("other");
    runDry();

    assertThat(ran.indexOf("other")).isEqualTo(ahead);
    assertThat(ran).filteredOn(numbers::contains).isEqualTo(numbers);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000})
  void soDoesAQueueWhoseWaitEnds(int commands) {
    Timeline go = Timeline.create("go");
    other.waitFor(go.at(1));
    SteppedExecutor.fill(other, commands);
    other.record();
    inThirdCommand = () -> go.signal(1);
    runDry();

    assertThat(ran.indexOf("other")).isEqualTo(3);
  }

  @Test
  void soDoesAQueueThatAWithdrawnClaimReleases() {
    Claim<String> claim = bulk.control().claim(bulk.control().record());
    other.enqueue("other");
    inThirdCommand = claim::withdraw;
    runDry();

    assertThat(ran.indexOf("other")).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource
  void soDoesEachLaterCommandOfThatQueue(Priority priority) {
    SoftwareQueue<String> few = stepped.executor.queue("few").priority(priority).open();
    few.enqueueAll(List.of("a", "b", "c"));
    runDry();

    assertThat(ran.indexOf("c")).isLessThan(6);
  }

  @Test
  void aLongBacklogWaitsForOneGrant() {
    SteppedExecutor.fill(other, 1000);
    runDry();

    int run = 0;
    for (String command : ran.subList(0, 400)) {
      run = command.equals("other") ? 0 : run + 1;
      assertThat(run).isLessThanOrEqualTo(64);
    }
  }

  @Test
  void betweenTheTurnsOfALongBacklogAnotherQueueRunsForAHundredMicroseconds() {
    nanosEach = 5_000;
    stepped.advance(SLOW_NANOS);
    SteppedExecutor.fill(other, 1000);
    runDry();

    int start = ran.indexOf("100");
    List<Integer> turns = new ArrayList<>();
    for (int end = start; end < start + 200; end++) {
      if (ran.get(end).equals("other") != ran.get(end + 1).equals("other")) {
        turns.add(end);
      }
    }
    assertThat(IntStream.range(1, turns.size()).map(i -> turns.get(i) - turns.get(i - 1)))
        .hasSizeGreaterThan(5)
        .containsOnly(20);
  }

  /** The scheduler had read the tail when there was little, and the backlog has grown since. */
  @Test
  void aBacklogCountsAsLongOnceItHasGrown() {
    nanosEach = 5_000;
    stepped.advance(SLOW_NANOS);
    SteppedExecutor.fill(other, 40);
    other.handOver();
    inThirdCommand = () -> SteppedExecutor.fill(other, 1000);
    runDry();

    assertThat(ran).containsSequence(numbers.subList(4, 24));
  }

  @Test
  void aPausedSliceHasSettledWhatItRan() {
    pauseBehindAStuckCommand();

    assertThat(bulk.stats().depth()).isEqualTo(397);
  }

  @Test
  void aPausedSliceIsNotHeldByALaterFence() {
    inThirdCommand =
        () -> {
          SteppedExecutor.fill(other, 100);
          other.fence();
        };
    runDry();

    assertThat(ran.indexOf("3")).isLessThan(ran.lastIndexOf("other"));
  }

  @Test
  void aFenceHoldsLaterCommandsUntilAllOfAPausedSliceHasRun() {
    bulk.fence();
    inThirdCommand = () -> other.enqueue("other");
    runDry();

    assertThat(ran).hasSize(401).endsWith("other");
  }

  @Test
  void itsClaimDoesNotRestForAWaitBehindThatSlice() {
    bulk.waitFor(Timeline.create("never").at(1));
    bulk.fence();
    inThirdCommand = () -> other.enqueue("other");
    runDry();

    assertThat(ran).hasSize(401).endsWith("other");
  }

  @Test
  void aDependantDoesNotOvertakeThePausedSliceOfItsSource() {
    other.waitFor(bulk.record());
    other.enqueue("other");
    inThirdCommand = () -> stepped.executor.newQueue("third").enqueue("third");
    runDry();

    assertThat(ran).hasSize(402).endsWith("other");
  }

  @Test
  void aCancelSettlesAPausedSliceThoughTheDeviceIsStuck() {
    Event end = pauseBehindAStuckCommand();
    bulk.cancel();

    assertThat(end.settled().isComplete()).isTrue();
    assertThat(bulk.stats().skipped()).isEqualTo(397);
    runDry();
    assertThat(ran).containsExactly("0", "1", "2", "other");
  }

  @Test
  void anAbortReturnsWhatAPausedSliceHasNotRun() {
    pauseBehindAStuckCommand();
    List<String> expected = new ArrayList<>(numbers.subList(3, 400));
    expected.add("other");

    assertThat(stepped.executor.abort()).isEqualTo(expected);
  }

  @Test
  void aSliceWhoseGrantAnAbortHasFrozenDoesNotPause() {
    List<String> returned = new ArrayList<>();
    inThirdCommand =
        () -> {
          other.enqueue("other");
          returned.addAll(stepped.executor.abort());
        };
    runDry();

    ran.addAll(returned);
    assertThat(ran).filteredOn(numbers::contains).isEqualTo(numbers);
  }

  private Event pauseBehindAStuckCommand() {
    Event end = bulk.record();
    inThirdCommand = () -> other.enqueue("other");
    runSlice();
    stepped.runner(0).step();
    assertThat(ran).hasSize(3);
    return end;
  }

  private void runDry() {
    while (runSlice()) {}
  }

  private boolean runSlice() {
    while (stepped.runner(0).step()) {}
    assertThat(stepped.hardware(0).batches).hasSizeLessThan(2);
    Batch<String> slice = stepped.hardware(0).batches.poll();
    if (slice != null) {
      slice.runAll(this::run);
      slice.completed();
    }
    return slice != null;
  }

  private void run(String command) {
    if (command.equals("fast")) {
      return;
    }
    ran.add(command);
    stepped.advance(nanosEach);
    if (command.equals("2")) {
      inThirdCommand.run();
    }
  }

  @Test
  void aHighQueueThatOnlyPassesWaitsDoesNotStarveTheOthers() {
    SoftwareQueue<String> high = stepped.executor.queue("high").priority(Priority.HIGH).open();

    for (int turn = 0; turn < 2; turn++) {
      high.waitFor(Event.allOf());
      stepped.runner(0).step();
    }

    assertThat(stepped.hardware(0).batches).hasSize(1);
  }

  @Test
  void aPausedSliceWaitsForAnEarlierFenceWhoseQueueWasHeld() {
    SteppedExecutor<String> host = SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.RUNS_INLINE);
    Timeline go = Timeline.create("go");
    SoftwareQueue<String> fenced = host.executor.queue("f").maxInFlight(1).open();
    fenced.waitFor(go.at(1));
    SteppedExecutor.fill(fenced, 3);
    fenced.fence();
    SteppedExecutor.fill(host.executor.newQueue("b"), 3);
    host.dispatch(0);
    Batch<String> slice = host.hardware(0).batches.remove();

    slice.runAll(
        command -> {
          go.signal(1);
          host.advance(SLOW_NANOS);
        });
    host.hardware(0).complete(slice);
    host.runDry();

    assertThat(String.join("", host.device.ran)).isEqualTo("fffbb");
  }
}
