package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A high queue lends its priority to the work that it waits for. */
class PriorityLoanTest {
  private static final long SLOW = 1_000_000;
  private static final int BULK_QUEUES = 20;
  private static final int AWAITED = 24;

  /** The awaited work, the normal turn after each eight, and what a driver had taken ahead. */
  private static final int PROMPT = 2 * AWAITED + BULK_QUEUES;

  /** Far fewer than a turn of each bulk queue for each awaited command. */
  private static final int SLOWLY = AWAITED * BULK_QUEUES / 2;

  private final List<String> ran = new ArrayList<>();
  private SteppedExecutor<Runnable> stepped;
  private SoftwareQueue<Runnable> high;

  enum Kind {
    HOST,
    MOVING,
    DRIVER
  }

  @ParameterizedTest
  @EnumSource
  void theAwaitedWorkOvertakesTheBulkUpToTheEventAndNoFurther(Kind kind) {
    start(kind);
    SoftwareQueue<Runnable> source = open(kind, "source");
    fill(source, "awaited", AWAITED);
    awaitFromHigh(source.record());
    fill(source, "later", AWAITED);

    run();

    assertThat(ran.indexOf("high")).isBetween(AWAITED, PROMPT);
    assertThat(ran.lastIndexOf("later")).isGreaterThan(SLOWLY);
  }

  @ParameterizedTest
  @EnumSource
  void aNormalWaiterLendsNothing(Kind kind) {
    start(kind);
    SoftwareQueue<Runnable> source = open(kind, "source");
    fill(source, "awaited", AWAITED);
    open(kind, "waiter").waitFor(source.record());

    run();

    assertThat(ran.lastIndexOf("awaited")).isGreaterThan(SLOWLY);
  }

  @ParameterizedTest
  @EnumSource
  void theLoanPassesThroughAnyNumberOfHopsAndACancelTakesItBack(Kind kind) {
    for (boolean cancels : List.of(false, true)) {
      start(kind);
      SoftwareQueue<Runnable> source = open(kind, "source");
      fill(source, "awaited", AWAITED);
      Event event = source.record();
      for (int hop = 0; hop < 3000; hop++) {
        SoftwareQueue<Runnable> next =
            open(kind == Kind.MOVING && hop % 500 != 0 ? Kind.HOST : kind, "hop");
        next.waitFor(event);
        event = next.record();
      }
      awaitFromHigh(event);
      if (cancels) {
        high.cancel();
      }

      run();

      assertThat(ran.lastIndexOf("awaited"))
          .matches(last -> cancels ? last > SLOWLY : last <= PROMPT);
    }
  }

  @Test
  void aWaitBehindTheLoanLendsNothingOn() {
    start(Kind.HOST);
    SoftwareQueue<Runnable> far = open(Kind.HOST, "far");
    fill(far, "far", AWAITED);
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED);
    awaitFromHigh(source.record());
    source.waitFor(far.record());

    run();

    assertThat(ran.lastIndexOf("far")).isGreaterThan(SLOWLY);
  }

  @Test
  void oneOfTwoLendersMayLeave() {
    start(Kind.HOST);
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED);
    awaitFromHigh(source.record());
    fill(source, "later", AWAITED);
    SoftwareQueue<Runnable> rival = stepped.executor.queue("rival").priority(Priority.HIGH).open();
    rival.waitFor(source.record());
    rival.record();
    rival.cancel();

    run();

    assertThat(ran.indexOf("high")).isLessThan(PROMPT);
    assertThat(ran.lastIndexOf("later")).isGreaterThan(SLOWLY);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itReachesTheQueueThatWillSignalATimeline(boolean isPromisedLate) {
    start(Kind.HOST);
    Timeline timeline = Timeline.create("t");
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED);
    if (isPromisedLate) {
      awaitFromHigh(timeline.at(1));
    }
    source.signal(timeline, 1);
    if (!isPromisedLate) {
      awaitFromHigh(timeline.at(1));
    }

    run();

    assertThat(ran.indexOf("high")).isBetween(AWAITED, PROMPT);
  }

  @Test
  void itPassesOverASignalThatWaitsForTheSameValue() {
    start(Kind.HOST);
    Timeline timeline = Timeline.create("t");
    SoftwareQueue<Runnable> follower = open(Kind.HOST, "follower");
    follower.waitFor(timeline.at(1));
    follower.signal(timeline, 2);
    awaitFromHigh(timeline.at(1));
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED);
    source.signal(timeline, 1);

    run();

    assertThat(ran.indexOf("high")).isBetween(AWAITED, PROMPT);
  }

  @Test
  void aQueueThatWaitsForItsOwnTimelineDoesNotKeepTheLoan() {
    start(Kind.HOST);
    Timeline timeline = Timeline.create("t");
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED);
    SoftwareQueue<Runnable> follower = open(Kind.HOST, "follower");
    follower.waitFor(Event.allOf(List.of(timeline.at(1), source.record())));
    follower.signal(timeline, 2);
    awaitFromHigh(timeline.at(2));
    high.cancel();

    stepped.runDry();

    assertThat(ran.lastIndexOf("awaited")).isGreaterThan(SLOWLY);
  }

  @Test
  void itFollowsASignalThatFoundNoRoomAndCameLater() {
    start(Kind.HOST);
    Timeline timeline = Timeline.create("t");
    SoftwareQueue<Runnable> full = stepped.open("full", 0, 2);
    fill(full, "full", 2);
    awaitFromHigh(timeline.at(1));
    assertThat(full.trySignal(timeline, 1)).isFalse();
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED);
    source.signal(timeline, 1);

    run();

    assertThat(ran.indexOf("high")).isBetween(AWAITED, PROMPT + BULK_QUEUES);
  }

  @Test
  void itReachesEachPartBehindAFuture() {
    start(Kind.HOST);
    List<Event> parts = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
      fill(source, "awaited", AWAITED / 2);
      parts.add(source.record());
    }
    awaitFromHigh(Event.from(Event.allOf(parts).toCompletableFuture()));

    stepped.runDry();

    assertThat(ran.lastIndexOf("awaited")).isLessThan(PROMPT);
  }

  @Test
  void itReachesEachPartOfACombinedEventAndPassesNormalFences() {
    start(Kind.HOST);
    stepped.engine.queues().forEach(bulk -> bulk.claim(bulk.record()));
    List<Event> parts = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
      fill(source, "awaited", AWAITED / 3);
      parts.add(source.record().settled());
    }
    awaitFromHigh(Event.allOf(parts));

    run();

    assertThat(ran.indexOf("high")).isBetween(AWAITED, PROMPT);
  }

  @Test
  void aSettledEventLendsToTheSourceOfAWaitThatIsCancelledLater() {
    start(Kind.HOST);
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED);
    SoftwareQueue<Runnable> between = open(Kind.HOST, "between");
    between.waitFor(source.record());
    awaitFromHigh(between.record().settled());

    between.cancel();
    run();

    assertThat(ran.indexOf("high")).isBetween(AWAITED, PROMPT);
  }

  @Test
  void aMovingQueueThatWaitsBehindOthersAlreadyHasTheNextTurn() {
    start(Kind.MOVING);
    SoftwareQueue<Runnable> source = open(Kind.MOVING, "source");
    fill(source, "awaited", 1);
    stepped.runner(0).step();

    awaitFromHigh(source.record());
    run();

    assertThat(ran.indexOf("awaited")).isLessThan(BULK_QUEUES / 2);
  }

  @Test
  void itReachesKeysAndPassesThroughThem() {
    start(Kind.HOST);
    KeyedExecutor<Object> keyed = KeyedExecutor.create(stepped.executor);
    for (int i = 0; i < BULK_QUEUES * AWAITED; i++) {
      keyed.execute(i % BULK_QUEUES, slow("bulk"));
    }
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED / 2);
    keyed.waitFor("first", source.record());
    keyed.waitFor("second", keyed.record("first"));
    IntStream.range(0, AWAITED / 2).forEach(i -> keyed.execute("second", slow("awaited")));
    awaitFromHigh(keyed.record("second"));
    IntStream.range(0, AWAITED).forEach(i -> keyed.execute("second", slow("later")));

    run();

    assertThat(ran.indexOf("high")).isBetween(AWAITED, PROMPT);
    assertThat(ran.lastIndexOf("later")).isGreaterThan(SLOWLY);
  }

  @Test
  void afterItsLoanAKeyTakesTurnsWithTheOthersAtOnce() {
    start(Kind.HOST);
    KeyedExecutor<Object> keyed = KeyedExecutor.create(stepped.executor);
    IntStream.range(0, 1000).forEach(i -> keyed.execute(i % 2, slow("hot")));
    IntStream.range(0, 300).forEach(i -> keyed.execute("lent", slow("awaited")));
    awaitFromHigh(keyed.record("lent"));
    keyed.execute("lent", slow("later"));

    run();

    assertThat(ran.subList(ran.lastIndexOf("awaited"), ran.indexOf("later")))
        .filteredOn("hot"::equals)
        .hasSizeLessThan(5);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKeyOfAHighKeyedExecutorLendsUntilItIsCancelled(boolean cancels) {
    start(Kind.HOST);
    KeyedExecutor<String> keyed =
        KeyedExecutor.builder(stepped.executor).priority(Priority.HIGH).build();
    SoftwareQueue<Runnable> source = open(Kind.HOST, "source");
    fill(source, "awaited", AWAITED);
    keyed.waitFor("key", source.record());
    if (cancels) {
      keyed.cancel("key");
    }

    run();

    assertThat(ran.lastIndexOf("awaited"))
        .matches(last -> cancels ? last > SLOWLY : last <= PROMPT);
  }

  private void start(Kind kind) {
    ran.clear();
    stepped =
        kind == Kind.DRIVER
            ? SteppedExecutor.ofTasks(DeviceKind.CALLER_DISPATCHED, 1, SystemParker.INSTANCE)
            : SteppedExecutor.ofHost(1);
    for (int i = 0; i < BULK_QUEUES; i++) {
      fill(open(kind, "bulk"), "bulk", 2 * AWAITED);
    }
    high = stepped.executor.queue("high").priority(Priority.HIGH).open();
  }

  private SoftwareQueue<Runnable> open(Kind kind, String name) {
    QueueBuilder<Runnable> options = stepped.executor.queue(name);
    return (kind == Kind.MOVING ? options.anyHardwareQueue() : options).open();
  }

  /** The record has the wait looked at before any command has run. */
  private void awaitFromHigh(Event event) {
    high.waitFor(event);
    high.enqueue(slow("high"));
    high.record();
  }

  private void fill(SoftwareQueue<Runnable> queue, String label, int count) {
    IntStream.range(0, count).forEach(i -> queue.enqueue(slow(label)));
  }

  private Runnable slow(String label) {
    return () -> {
      ran.add(label);
      stepped.advance(SLOW);
    };
  }

  private void run() {
    stepped.runDry();
    assertThat(stepped.executor.totals().depth()).isZero();
  }
}
