package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.cuda.CudaLikeDevice;
import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys among queues, timelines and each other, and under their executor's life cycle. */
@Tag(Rig.HOST_ONLY)
class KeyedEventsTest {
  private static final Duration DEADLINE = Duration.ofSeconds(2);

  @RegisterExtension final Rig rig = new Rig();

  private final Exception cause = new Exception("boom");
  private final Timeline timeline = Timeline.create("t");
  private final List<StallException> stalls = new ArrayList<>();

  @Test
  void waitsOrderKeysAndQueuesOfAnyDeviceAndHoldNoThread() throws Exception {
    KeyedExecutor<String> keyed = KeyedExecutor.create(rig.start(1));
    SoftwareQueue<Runnable> onADriver =
        rig.build(rig.builder(new CudaLikeDevice(1))).newQueue("driver");
    keyed.waitFor("a", timeline.at(1));
    keyed.execute("a", rig.step("a"));
    keyed.waitFor("b", keyed.record("a"));
    keyed.execute("b", rig.step("b"));
    onADriver.waitFor(keyed.record("b"));
    onADriver.enqueue(rig.step("driver"));
    keyed.waitFor("c", onADriver.record());
    keyed.execute("c", rig.step("c"));
    keyed.submit("free", () -> rig.ran.add("free")).join();
    assertThat(keyed.stats().waitingKeys()).isEqualTo(3);

    timeline.signal(1);

    keyed.record("c").toCompletableFuture().join();
    assertThat(rig.ran).containsExactly("free", "a", "b", "driver", "c");
  }

  @Test
  void anEventCompletesThoughTheVeryNextTaskNeverEnds() throws Exception {
    KeyedExecutor<String> keyed = KeyedExecutor.create(rig.start(1));
    IntStream.range(0, 1000).forEach(i -> keyed.execute("k", Rig.NO_OP));
    keyed.waitFor("k", timeline.at(1));
    keyed.execute("k", rig.step("first"));
    Event first = keyed.record("k");
    keyed.execute("k", rig.gate());
    timeline.signal(1);

    first.synchronize();

    assertThat(rig.ran).containsExactly("first");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChainOfWaitsOfAnyLengthNeedsNoThreadAndNoStack(boolean fails) {
    KeyedExecutor<Integer> keyed = KeyedExecutor.create(SteppedExecutor.ofHost(1).executor);
    Event event = timeline.at(1);
    for (int key = 0; key < 20_000; key++) {
      keyed.waitFor(key, event);
      event = keyed.record(key);
    }

    if (fails) {
      timeline.fail(cause);
    } else {
      timeline.signal(1);
    }

    assertThat(event.settled().isComplete()).isTrue();
    assertThat(event.failure().isPresent()).isEqualTo(fails);
    assertThat(keyed.stats().stoppedKeys()).isEqualTo(fails ? 20_000 : 0);
  }

  @Test
  void aFailedWaitStopsItsKeySoThatNoDependantRunsAndACloseReportsIt() {
    KeyedExecutor<String> keyed = KeyedExecutor.create(rig.start(1));
    keyed.waitFor("k", timeline.at(1));
    keyed.execute("k", rig.step("dependant"));

    timeline.fail(cause);

    assertThat(keyed.stoppedKeys()).containsExactly("k");
    assertThat(Rig.failureOf(keyed::close))
        .hasMessage("timeline 't' has failed, and key 'k' waits for that")
        .hasCause(cause);
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aCancelledWaitStillCoversItsSource() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
    SoftwareQueue<Runnable> source = executor.newQueue("source");
    Gate gate = rig.hold(source);
    keyed.waitFor("a", source.record());
    keyed.waitFor("b", keyed.record("a"));
    Event event = keyed.record("b");

    keyed.cancel("a");

    Rig.failureOf(event::synchronize);
    keyed.record("a").settled().synchronize();
    assertThat(event.settled().isComplete()).isFalse();
    gate.open();
    event.settled().synchronize();
  }

  @Test
  void aLaterEventCoversTheWorkBehindAStageThatSucceededEarly() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
    SoftwareQueue<Runnable> source = executor.newQueue("source");
    Gate gate = rig.hold(source);
    CompletableFuture<Void> stage = source.record().toCompletableFuture();
    keyed.waitFor("k", Event.from(stage));
    stage.complete(null);
    keyed.submit("k", () -> 1).join();

    Event settled = keyed.record("k").settled();

    assertThat(settled.isComplete()).isFalse();
    assertThat(keyed.recordAll().settled().isComplete()).isFalse();
    gate.open();
    settled.synchronize();
  }

  @Test
  void theExecutorsSynchronizeAndCloseCoverKeysAndTheirFutures() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
    Gate gate = rig.gate();
    keyed.execute("k", gate);
    CompletableFuture<Void> continued =
        keyed.submit("k", () -> 1).thenRun(rig.step("continuation"));
    Call synchronizing = Call.blocked(executor::synchronize);
    Call closing = Call.blocked(executor::close);

    assertThatIllegalStateException()
        .isThrownBy(() -> keyed.execute("k", Rig.NO_OP))
        .withMessageContaining("is closed");
    gate.open();

    closing.join();
    assertThat(continued).isCompleted();
    synchronizing.join();
  }

  @Test
  void aDrainLetsKeysAndQueuesFeedEachOtherAndRefusesOthers() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    KeyedExecutor<Integer> keyed = KeyedExecutor.create(executor);
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    Gate gate = rig.gate();
    keyed.execute(0, gate);
    keyed.execute(0, () -> feed(keyed, queue, 100));
    Call draining =
        Call.start("draining", () -> assertThat(executor.drain(Duration.ofMinutes(1))).isTrue());
    Rig.until(
        () ->
            catchThrowable(() -> keyed.tryExecute(-1, Rig.NO_OP)) instanceof IllegalStateException);

    gate.open();

    draining.join();
    assertThat(rig.ran).hasSize(100);
  }

  @Test
  void anAbortReturnsWhatHasNotBegunAndFailsTheRestAtOnce() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
    Gate gate = rig.gate();
    CompletableFuture<Object> running = keyed.submit("k", Executors.callable(gate));
    gate.awaitEntered();
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    List<Runnable> unstarted = List.of(rig.step("queue"), rig.step("behind"), rig.step("held"));
    queue.enqueue(unstarted.get(0));
    keyed.execute("k", unstarted.get(1));
    keyed.waitFor("held", queue.record());
    keyed.execute("held", unstarted.get(2));
    Event event = keyed.record("k");

    assertThat(executor.abort()).containsExactlyInAnyOrderElementsOf(unstarted);

    assertThatThrownBy(running::join).hasCauseInstanceOf(CommandFailedException.class);
    assertThat(List.of(event, keyed.record("idle"))).allMatch(each -> each.failure().isPresent());
    assertThat(event.settled().isComplete()).isFalse();
    keyed.close();
    gate.open();
    event.settled().synchronize();
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aLostDeviceFailsEveryKey() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    KeyedExecutor<String> keyed = KeyedExecutor.create(stepped.executor);
    CompletableFuture<Integer> future = keyed.submit("k", () -> 1);

    stepped.device.host.lost(cause);

    assertThatThrownBy(future::join).hasRootCause(cause);
    assertThat(Rig.failureOf(() -> keyed.execute("other", Rig.NO_OP))).hasCause(cause);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCloseFailsAWaitThatNobodyWillEnd(boolean closesTheExecutor) {
    WorkExecutor<Runnable> executor =
        rig.build(rig.builder(HostDevice.withQueues(1)).closeGracePeriod(Duration.ZERO));
    KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
    keyed.waitFor("k", timeline.at(1));
    keyed.waitFor("behind", keyed.record("k"));
    CompletableFuture<Integer> future = keyed.submit("behind", () -> 1);

    CommandFailedException failure =
        Rig.failureOf(closesTheExecutor ? executor::close : keyed::close);

    assertThat(failure).hasMessage("key 'k' was closed while held by a wait");
    assertThatThrownBy(future::join).hasCauseInstanceOf(CommandFailedException.class);
  }

  @Test
  void aQueuesCloseWaitsForATaskThatMayYetSignal() throws Exception {
    WorkExecutor<Runnable> executor =
        rig.build(rig.builder(HostDevice.withQueues(2)).closeGracePeriod(Duration.ZERO));
    KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
    Gate gate = rig.gate();
    keyed.execute("k", gate);
    keyed.execute("k", () -> timeline.signal(1));
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    queue.waitFor(timeline.at(1));
    Call closing = Call.looking(queue::close);

    gate.open();

    assertThat(closing.thrown()).isNull();
  }

  @Test
  void theWatchdogAndTheDumpNameAStuckKeyAndBlameNoOther() {
    SteppedExecutor<Runnable> stepped = watched(Watchdog.reportAfter(DEADLINE));
    KeyedExecutor<String> keyed = KeyedExecutor.create(stepped.executor);
    IntStream.range(0, 500).forEach(i -> keyed.execute("slow\n", Rig.NO_OP));
    keyed.execute(
        "slow\n",
        () -> {
          keyed.execute("next", Rig.NO_OP);
          stepped.executor.newQueue("pinned").enqueue(Rig.NO_OP);
          stepped.executor.newQueue("dependant").waitFor(keyed.record("slow\n"));
          keyed.waitFor("held", keyed.record("slow\n"));
          passDeadline(stepped);
          rig.ran.add(stepped.executor.dump());
        });

    stepped.runDry();

    assertThat(stalls)
        .singleElement()
        .matches(
            stall ->
                stall.kind() == StallException.Kind.LONG_COMMAND
                    && stall.queueName().equals("slow\n"));
    assertThat(stalls.get(0))
        .hasMessageStartingWith("key 'slow\\u000a' of keyed executor 'keyed' has stood");
    assertThat(rig.ran.get(0))
        .contains(
            "keyed executor 'keyed': 3 pending, of 3 keys",
            "key 'slow\\u000a', 1 pending: a task is running on thread",
            "key 'held', 1 pending: a wait for key 'slow\\u000a'");
  }

  @Test
  void aFailingWatchdogGivesAStuckKeyUp() {
    SteppedExecutor<Runnable> stepped = watched(Watchdog.failAfter(DEADLINE));
    KeyedExecutor<String> keyed = KeyedExecutor.create(stepped.executor);
    List<Boolean> seen = new ArrayList<>();
    CompletableFuture<Boolean> stuck =
        keyed.submit(
            "k",
            () -> {
              Event event = keyed.record("k");
              passDeadline(stepped);
              return seen.addAll(
                  List.of(event.failure().isPresent(), event.settled().isComplete()));
            });
    keyed.execute("k", rig.step("behind"));

    stepped.runDry();

    assertThat(seen).containsExactly(true, false);
    assertThatThrownBy(stuck::join).hasRootCauseInstanceOf(StallException.class);
    assertThat(keyed.stoppedKeys()).containsExactly("k");
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void theWatchdogFindsACycleThroughAKey() {
    SteppedExecutor<Runnable> stepped = watched(Watchdog.reportAfter(DEADLINE));
    KeyedExecutor<String> keyed = KeyedExecutor.create(stepped.executor);
    keyed.waitFor("k", timeline.at(1));
    SoftwareQueue<Runnable> queue = stepped.executor.newQueue("q");
    queue.waitFor(keyed.record("k"));
    queue.signal(timeline, 1);

    passDeadline(stepped);

    assertThat(stalls)
        .singleElement()
        .matches(stall -> stall.kind() == StallException.Kind.WAIT_CYCLE);
    assertThat(stalls.get(0)).hasMessageContainingAll("key 'k'", "queue 'q'");
  }

  private void feed(KeyedExecutor<Integer> keyed, SoftwareQueue<Runnable> queue, int left) {
    if (left > 0) {
      rig.ran.add("fed");
      queue.enqueue(() -> keyed.execute(left, () -> feed(keyed, queue, left - 1)));
    }
  }

  private SteppedExecutor<Runnable> watched(Watchdog watchdog) {
    return SteppedExecutor.ofHost(options -> options.watchdog(watchdog.onStall(stalls::add)), 1);
  }

  private static void passDeadline(SteppedExecutor<Runnable> stepped) {
    stepped.oversee(Duration.ZERO);
    stepped.oversee(DEADLINE);
  }
}
