package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Uninterruptibly;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The watchdog under a stepped clock. */
class WatchdogTest {
  private static final Duration DEADLINE = Duration.ofSeconds(2);

  @RegisterExtension final Rig rig = new Rig();
  private final List<StallException> stalls = new ArrayList<>();
  private final Timeline timeline = Timeline.create("t");
  private SteppedExecutor<String> stepped;
  private SoftwareQueue<String> queue;
  private Batch<String> stuck;

  @Test
  void aLongCommandIsReportedOnceAndThoseBehindItAreNot() {
    start(Watchdog.reportAfter(DEADLINE));
    queue.enqueue("quick");
    stepped.runAll(1);
    queue.enqueue("slow\n");
    stepped.dispatch();
    Batch<String> running = stepped.hardware(0).begin();
    stepped.executor.newQueue("neighbour", 0).enqueue("next");
    SoftwareQueue<String> dependant = stepped.executor.newQueue("dependant", 1);
    dependant.waitFor(queue.record());
    stepped.dispatch();
    stepped.hardware(0).begin();

    stepped.oversee(Duration.ZERO);
    stepped.oversee(DEADLINE.minusNanos(1));
    assertThat(stalls).isEmpty();
    stepped.oversee(Duration.ofNanos(1));
    stepped.oversee(DEADLINE);

    StallException stall = onlyStall(StallException.Kind.LONG_COMMAND);
    assertThat(stall)
        .hasMessage(
            "queue 'q' has stood at position 1 for 2000 ms: the device has command 'slow\\u000a'");
    assertThat(List.of(stall.queueName(), stall.position(), stall.age()))
        .isEqualTo(List.of("q", 1L, DEADLINE));
    running.completed();
    assertThat(dependant.record().toString()).contains("succeeded");
  }

  @Test
  void aBatchThatKeepsMovingIsNoStallHoweverLongItTakes() {
    start(Watchdog.reportAfter(DEADLINE));
    stepped.device.runsOnHost = true;
    SteppedExecutor.fill(queue, 3000);
    stepped.runAll(1);
    SteppedExecutor.fill(queue, 10);
    stepped.executor.newQueue("neighbour", 0).enqueue("next");
    stepped.dispatch();
    Batch<String> batch =
        stepped.hardware(0).batches.stream()
            .filter(each -> each.size() == 10)
            .findAny()
            .orElseThrow();
    while (stepped.hardware(0).batches.peek() != batch) {
      stepped.hardware(0).runNext();
    }

    batch.runAll(command -> stepped.oversee(DEADLINE.dividedBy(2)));

    assertThat(stalls).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10})
  void aDeviceThatTakesNothingIsToldFromALongCommand(int room) {
    start(Watchdog.reportAfter(DEADLINE));
    stepped.hardware(0).room = room;
    queue.enqueue("waiting");

    passDeadline();

    assertThat(onlyStall(StallException.Kind.DEVICE_NOT_CONSUMING))
        .hasMessageContaining("hardware queue 0");
  }

  @Test
  void aTimelineThatNobodySignalsIsBlamedOnItsOwnWaiterOnly() {
    start(Watchdog.reportAfter(DEADLINE));
    Timeline promised = Timeline.create("promised");
    stepped.executor.newQueue("too low").signal(timeline, 1);
    queue.waitFor(timeline.at(2));
    queue.signal(promised, 1);
    stepped.executor.newQueue("downstream").waitFor(promised.at(1));

    passDeadline();

    assertThat(onlyStall(StallException.Kind.UNSIGNALLED_TIMELINE))
        .hasMessageContainingAll("'q'", "timeline 't', value 2 (now 1)");
  }

  @Test
  void aCycleIsPrintedOnceEvenAcrossExecutors() {
    start(Watchdog.reportAfter(DEADLINE));
    SoftwareQueue<String> foreign = SteppedExecutor.ofLabels(1).executor.newQueue("foreign");
    SoftwareQueue<String> last = stepped.executor.newQueue("last");
    queue.waitFor(timeline.at(1));
    foreign.waitFor(queue.record());
    last.waitFor(Event.allOf(foreign.record()));
    last.signal(timeline, 1);
    stepped.executor.newQueue("bystander").waitFor(last.record());

    passDeadline();

    String cycle =
        "queue 'q' at position 0 waits for timeline 't', value 1 (now 0)"
            + " -> queue 'last' at position 0 waits for queue 'foreign', position 1"
            + " -> queue 'foreign' at position 0 waits for queue 'q', position 1"
            + " -> back to queue 'q'";
    assertThat(onlyStall(StallException.Kind.WAIT_CYCLE)).hasMessageEndingWith(cycle);
    assertThat(stepped.executor.dump()).endsWith("cycle: " + cycle);
  }

  /** Each wait could be ended by all the later queues. Listing those for each takes minutes. */
  @Test
  @Tag(Rig.LENGTHY)
  void soIsOneAmongManyQueuesThatTakeTurnsOnOneTimeline() {
    start(Watchdog.reportAfter(DEADLINE));
    for (int turn = 1; turn <= 30_000; turn++) {
      SoftwareQueue<String> next = stepped.executor.newQueue("q" + turn);
      next.waitFor(timeline.at(turn));
      next.signal(timeline, turn + 1);
    }

    passDeadline();

    assertThat(onlyStall(StallException.Kind.WAIT_CYCLE).queueName()).isEqualTo("q1");
    assertThat(stepped.executor.dump()).endsWith("-> back to queue 'q1'");
  }

  @Test
  void aCycleThroughTheLastPartOfAWaitIsFound() {
    start(Watchdog.reportAfter(DEADLINE));
    queue.waitFor(Event.allOf(Timeline.create("the host's").at(1), timeline.at(1)));
    queue.signal(timeline, 1);

    assertThat(stepped.executor.dump()).contains("cycle: queue 'q'");
  }

  @Test
  void workThatWasAddedSinceAResetFailsWithTheCommandThatItIsStuckBehind() {
    start(Watchdog.failAfter(DEADLINE));
    queue.enqueue("stuck");
    stepped.dispatch();
    stepped.hardware(0).begin();
    queue.cancel();
    queue.reset();
    queue.enqueue("behind");
    Event behind = queue.record();

    passDeadline();

    assertThat(behind.failure())
        .get()
        .extracting(Throwable::getCause)
        .isInstanceOf(StallException.class);
  }

  @Test
  void aLoopThatAnotherQueueCanBreakIsNoCycle() {
    start(Watchdog.reportAfter(DEADLINE));
    SoftwareQueue<String> saviour = stepped.executor.newQueue("saviour", 1);
    queue.waitFor(timeline.at(1));
    queue.signal(timeline, 2);
    saviour.enqueue("slow");
    saviour.signal(timeline, 1);
    stepped.dispatch();
    stepped.hardware(1).begin();

    passDeadline();

    assertThat(onlyStall(StallException.Kind.LONG_COMMAND).queueName()).isEqualTo("saviour");
  }

  @Test
  void aCallbackThatWaitsForItsOwnDependantIsInACycleWhichFailingBreaks() throws Exception {
    start(Watchdog.failAfter(DEADLINE));
    SoftwareQueue<String> dependant = stepped.executor.newQueue("dependant");
    BlockingQueue<Runnable> handedOver = new LinkedBlockingQueue<>();
    queue.callback(() -> Uninterruptibly.await(dependant::synchronize), handedOver::add);
    dependant.waitFor(queue.record());
    Call callback = Call.blocked(handedOver.take()::run);

    passDeadline();

    callback.join();
    assertThat(Rig.failureOf(queue::synchronize))
        .hasCause(onlyStall(StallException.Kind.WAIT_CYCLE));
  }

  @Test
  void aCallbackThatItsExecutorNeverRunsIsReported() {
    start(Watchdog.failAfter(DEADLINE));
    queue.callback(Rig.NO_OP, task -> {});

    passDeadline();

    assertThat(onlyStall(StallException.Kind.LONG_CALLBACK))
        .hasMessageContaining("has not been run");
    assertThat(queue.record().settled().isComplete()).isTrue();
  }

  @Test
  void aWaitForAnotherExecutorIsAStallOnlyOnceThatStandsStill() {
    start(Watchdog.reportAfter(DEADLINE));
    SteppedExecutor<String> elsewhere = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> foreign = elsewhere.executor.newQueue("foreign");
    SteppedExecutor.fill(foreign, 10);
    queue.waitFor(foreign.record());
    elsewhere.dispatch();
    for (int i = 0; i < 4; i++) {
      elsewhere.runNext(1_000_000);
      stepped.oversee(DEADLINE);
    }
    assertThat(stalls).isEmpty();

    passDeadline();

    assertThat(onlyStall(StallException.Kind.EXTERNAL_WAIT)).hasMessageContaining("'foreign'");
  }

  @Test
  void failingALongCommandFailsItsEventsAndDependantsBeforeTheySettle() throws Exception {
    start(Watchdog.failAfter(DEADLINE));
    queue.enqueueAll(List.of("slow", "skipped"));
    queue.signal(timeline, 1);
    Event end = queue.record();
    SoftwareQueue<String> dependant = stepped.executor.newQueue("dependant", 1);
    dependant.waitFor(end);
    dependant.enqueue("skipped");
    stepped.dispatch();
    Batch<String> running = stepped.hardware(0).begin();

    passDeadline();

    StallException stall = onlyStall(StallException.Kind.LONG_COMMAND);
    for (Event event : List.of(end, dependant.record(), timeline.at(1))) {
      assertThat(Rig.failureOf(() -> event.synchronize(Duration.ZERO))).hasCause(stall);
    }
    assertThat(end.settled().isComplete() || dependant.record().settled().isComplete()).isFalse();

    queue.reset();
    queue.enqueue("behind the same command");
    Event afterReset = queue.record();
    passDeadline();
    assertThat(stalls).hasSize(2);
    Rig.failureOf(() -> afterReset.synchronize(Duration.ZERO));

    running.completed();
    queue.reset();
    queue.enqueue("fresh");
    stepped.runAll(1);
    assertThat(stepped.device.ran).containsExactly("slow", "fresh");
    assertThat(queue.synchronize(Duration.ZERO)).isTrue();
    assertThat(dependant.record().settled().isComplete()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQueueThatWaitsForItsOwnWorkToSettleDoesSoOnceItIsFailed(boolean stallsBeforeThat) {
    start(Watchdog.failAfter(DEADLINE));
    SoftwareQueue<String> other = stepped.executor.newQueue("other");
    other.waitFor(timeline.at(1));
    Event settled = other.record().settled();
    if (stallsBeforeThat) {
      queue.waitFor(Timeline.create("never").at(1));
    }
    queue.waitFor(settled);
    queue.signal(timeline, 1);
    other.cancel();

    passDeadline();
    stepped.runDry();

    assertThat(stalls).hasSize(1);
    assertThat(settled.isComplete()).isTrue();
    assertThat(queue.record().settled().isComplete()).isTrue();
  }

  @Test
  void aResetThatAnswersTheFailureAtOnceIsSpared() {
    start(Watchdog.failAfter(DEADLINE));
    queue.waitFor(timeline.at(1));
    queue.signal(timeline, 1);
    ((Leaf) queue.record().point()).whenComplete(queue::reset);

    passDeadline();
    queue.enqueue("new");
    stepped.runDry();

    assertThat(queue.record().toString()).contains("succeeded");
  }

  @Test
  void failingAQueueOfACycleReleasesThemAll() {
    start(Watchdog.failAfter(DEADLINE));
    SoftwareQueue<String> other = stepped.executor.newQueue("other");
    Timeline back = Timeline.create("back");
    queue.waitFor(timeline.at(1));
    queue.signal(back, 1);
    other.waitFor(back.at(1));
    other.signal(timeline, 1);

    passDeadline();

    assertThat(Rig.failureOf(() -> other.synchronize(Duration.ZERO)))
        .hasCause(onlyStall(StallException.Kind.WAIT_CYCLE));
    assertThat(Event.allOf(queue.record(), other.record()).settled().isComplete()).isTrue();
  }

  @Test
  void aDumpSaysWhatEachQueueWaitsFor() {
    start(Watchdog.reportAfter(DEADLINE));
    queue.enqueueAll(List.of("running", "offered", "queued"));
    SoftwareQueue<String> held =
        stepped.executor.queue("he\nld").hardwareQueue(1).shared().priority(Priority.HIGH).open();
    held.waitFor(queue.record());
    held.signal(timeline, 3);
    held.closeAsync();
    stepped.executor.newQueue("idle", 1).cancel();
    stepped.dispatch();
    stepped.hardware(0).begin();

    assertThat(stepped.executor.dump().lines().skip(1))
        .containsExactly(
            "queue 'q' on hardware queue 0: at position 0, with 2 on the device and 1 queued",
            "  position 0: the device has command 'running'",
            "queue 'he\\u000ald' on hardware queue 1, shared, high priority, closed: at position 0, with 0 on the device and 2 queued",
            "  position 0: a wait for queue 'q', position 3",
            "  position 1: a signal of 3 to timeline 't'",
            "queue 'idle' on hardware queue 1: idle at position 0",
            "  failed: queue 'idle' was cancelled at position 0");
  }

  @Test
  void aQueueBehindACommandThatWasGivenUpGetsADeadlineOfItsOwn() {
    start(Watchdog.failAfter(DEADLINE));
    queue.enqueue("stuck");
    SoftwareQueue<String> neighbour = stepped.executor.newQueue("neighbour", 0);
    neighbour.enqueue("behind");
    stepped.dispatch();
    stepped.hardware(0).begin();
    passDeadline();
    assertThat(neighbour.record().isComplete()).isFalse();
    stalls.clear();

    passDeadline();

    assertThat(onlyStall(StallException.Kind.DEVICE_NOT_CONSUMING))
        .hasMessageContainingAll("'neighbour'", "a command of queue 'q'");
    assertThat(neighbour.record().settled().isComplete()).isTrue();
  }

  @Test
  void aTimelineThatRisesIsNoStallEvenBehindAnotherExecutor() {
    start(Watchdog.reportAfter(DEADLINE));
    SoftwareQueue<String> foreign = SteppedExecutor.ofLabels(1).executor.newQueue("foreign");
    foreign.waitFor(timeline.at(10));
    queue.waitFor(timeline.at(10));
    stepped.executor.newQueue("downstream").waitFor(foreign.record());
    stepped.dispatch();

    for (int value = 1; value < 10; value++) {
      timeline.signal(value);
      stepped.oversee(DEADLINE);
    }
    assertThat(stalls).isEmpty();

    stepped.oversee(DEADLINE);
    assertThat(stalls)
        .extracting(StallException::kind)
        .containsExactly(
            StallException.Kind.UNSIGNALLED_TIMELINE, StallException.Kind.EXTERNAL_WAIT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void workAddedBehindAWaitThatFailedEarlyOnTheDeviceFailsToo(boolean shared) {
    start(Watchdog.failAfter(DEADLINE));
    QueueBuilder<String> builder = stepped.executor.queue("dependant").hardwareQueue(0);
    SoftwareQueue<String> dependant = (shared ? builder.shared() : builder).open();
    queue.enqueue("stuck");
    dependant.waitFor(queue.record());
    dependant.enqueue("skipped");
    stepped.dispatch();
    stepped.hardware(0).begin();
    passDeadline();
    Rig.failureOf(() -> dependant.synchronize(Duration.ZERO));

    dependant.reset();
    dependant.enqueue("behind the same wait");

    assertThat(Rig.failureOf(() -> dependant.synchronize(Duration.ZERO))).hasCause(stalls.get(0));
  }

  @Test
  void aThreadOfASharedQueueIsToldAtOnceThoughAnotherHasReset() throws Exception {
    start(Watchdog.failAfter(DEADLINE));
    SoftwareQueue<String> shared =
        stepped.executor.queue("shared").hardwareQueue(0).shared().open();
    shared.enqueue("stuck");
    stepped.dispatch();
    stepped.hardware(0).begin();
    passDeadline();

    Call.start("other", shared::reset).join();

    assertThat(Rig.failureOf(() -> shared.synchronize(Duration.ZERO))).hasCause(stalls.get(0));
  }

  @Test
  void aWaitForGivenUpWorkToSettleGetsADeadlineOfItsOwn() {
    start(Watchdog.failAfter(DEADLINE));
    queue.enqueue("stuck");
    SoftwareQueue<String> recycler = stepped.executor.newQueue("recycler", 1);
    recycler.waitFor(queue.record().settled());
    stepped.dispatch();
    stepped.hardware(0).begin();
    passDeadline();
    stalls.clear();

    passDeadline();

    assertThat(Rig.failureOf(() -> recycler.synchronize(Duration.ZERO)))
        .hasCause(onlyStall(StallException.Kind.EXTERNAL_WAIT));
  }

  @Test
  void aDeviceThatTakesCommandsAheadGetsThemOneAtATime() {
    start(Watchdog.reportAfter(DEADLINE));
    SteppedExecutor.fill(queue, 3000);
    stepped.runAll(1);

    SteppedExecutor.fill(queue, 10);
    stepped.dispatch();

    assertThat(stepped.hardware(0).batches)
        .hasSizeGreaterThan(2)
        .allMatch(batch -> batch.size() == 1);
  }

  private void start(Watchdog watchdog) {
    stepped =
        SteppedExecutor.ofLabels(
            options -> options.watchdog(watchdog.onStall(stalls::add)),
            2,
            Trait.IN_ORDER,
            Trait.CAN_SKIP);
    queue = stepped.executor.newQueue("q", 0);
  }

  private void passDeadline() {
    stepped.dispatch();
    stepped.oversee(Duration.ZERO);
    stepped.oversee(DEADLINE);
  }

  private StallException onlyStall(StallException.Kind kind) {
    assertThat(stalls).extracting(StallException::kind).containsExactly(kind);
    return stalls.get(0);
  }

  @Test
  void workBehindASlotThatIsFilledLateStillGetsItsDeadline() throws Exception {
    SoftwareQueue<String> shared = resetBehindAStuckCommand();
    Runnable fill = CoreInternals.claimWithoutFilling(shared.control(), "late");
    shared.enqueue("behind");
    passDeadline();

    fill.run();
    passDeadline();

    assertThat(shared.record().failure()).isPresent();
  }

  @Test
  void aCloseWaitsForTheFirstSlotAfterAResetThoughItIsFilledLate() throws Exception {
    SoftwareQueue<String> shared = resetBehindAStuckCommand();
    stuck.completed();
    Runnable fill = CoreInternals.claimWithoutFilling(shared.control(), "late");
    Call closing = Call.start("closing", shared::close);
    Rig.until(() -> closing.isDone() || closing.isIn("endPoint"));

    fill.run();
    Rig.until(() -> closing.isDone() || closing.isIn("await"));

    assertThat(closing.isDone()).isFalse();
    Rig.until(() -> stepped.runAll(1) == 1);
    closing.join();
  }

  private SoftwareQueue<String> resetBehindAStuckCommand() {
    start(Watchdog.failAfter(DEADLINE));
    SoftwareQueue<String> shared =
        stepped.executor.queue("shared").hardwareQueue(0).shared().open();
    shared.enqueue("stuck");
    stepped.dispatch();
    stuck = stepped.hardware(0).begin();
    passDeadline();
    assertThat(shared.reset()).isPresent();
    return shared;
  }

  @Test
  @Tag(Rig.LENGTHY)
  void eachOfManyWaitsForALongChainElsewhereSeesItsFarEndMove() {
    start(Watchdog.reportAfter(DEADLINE));
    SteppedExecutor<String> elsewhere = SteppedExecutor.ofLabels(1);
    Event last = timeline.at(10);
    int links = 20_000;
    for (int i = 0; i < links; i++) {
      SoftwareQueue<String> link = elsewhere.executor.newQueue("link");
      link.waitFor(last);
      last = link.record();
      stepped.executor.newQueue("dependant").waitFor(last);
    }
    stepped.oversee(Duration.ZERO);

    timeline.signal(1);
    stepped.oversee(DEADLINE);
    assertThat(stalls).isEmpty();

    stepped.oversee(DEADLINE);
    assertThat(stalls).hasSize(links);
  }
}
