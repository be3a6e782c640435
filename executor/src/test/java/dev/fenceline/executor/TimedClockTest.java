package dev.fenceline.executor;

import static dev.fenceline.device.sed.Output.on;
import static dev.fenceline.executor.SedRig.AB;
import static dev.fenceline.executor.SedRig.FAR;
import static dev.fenceline.executor.SedRig.faultOf;
import static dev.fenceline.executor.SedRig.train;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.device.sed.SedFault;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.queues.Uninterruptibly;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Rig.HOST_ONLY)
class TimedClockTest {
  @RegisterExtension final Rig rig = new Rig();

  private final SedRig bench = new SedRig(rig, AB);

  @Test
  void anOutputEnqueuedBeforeAStepIsSubmittedBeforeIt() throws Exception {
    SoftwareQueue<Output> queue = bench.executor.newQueue("q");
    for (long time = 8; time <= 8_000; time += 8) {
      queue.enqueue(on("a", time));
      bench.sed.advanceTo(time - 1);
      assertThat(queue.synchronize(Duration.ZERO)).isFalse();
      bench.sed.advanceBy(1);
      assertThat(queue.synchronize(Duration.ZERO)).isTrue();
    }
    assertThat(bench.sed.slack().distribution()).isEqualTo(Map.of(8L, 1_000L));
  }

  @Test
  void whatAnOutputReleasesIsSubmittedInItsCycle() {
    Timeline timeline = Timeline.create("t");
    SoftwareQueue<Output> first = bench.open("first", on("a", 80));
    SoftwareQueue<Output> relay = bench.open("relay");
    SoftwareQueue<Output> last = bench.open("last");
    last.waitFor(timeline.at(1));
    last.enqueue(on("b", 88));
    relay.waitFor(first.record());
    relay.signal(timeline, 1);

    bench.sed.advanceTo(FAR);

    assertThat(bench.recording.slacks()).containsExactly(80L, 8L);
  }

  @Test
  void closingAQueueRunsTimeOnlyAsFarAsThatQueueNeeds() {
    bench.open("far", on("a", FAR));
    SoftwareQueue<Output> source = bench.open("source", on("b", 80));
    SoftwareQueue<Output> near = bench.open("near");
    near.waitFor(source.record());
    near.enqueue(on("b", 160));

    bench.open("empty").close();
    assertThat(bench.sed.now()).isZero();
    near.close();
    assertThat(bench.sed.now()).isEqualTo(160);
    assertThat(bench.executor.close(Duration.ofSeconds(30))).isTrue();

    assertThat(bench.fired()).containsExactly(80L, 160L, FAR);
    assertThat(bench.sed.slack().count()).isEqualTo(3);
  }

  @Test
  void aCloseLeavesTimeAloneWhileACallbackRuns() throws Exception {
    bench.open("far", on("a", FAR));
    SoftwareQueue<Output> queue = bench.open("q", on("b", 80));
    Gate gate = rig.gate();
    queue.callback(gate);
    queue.enqueue(on("b", 160));

    Call close = Call.looking(bench.executor::close);
    gate.awaitEntered();
    assertThat(bench.sed.now()).isEqualTo(80);
    gate.open();

    close.join();
    assertThat(bench.fired()).containsExactly(80L, 160L, FAR);
  }

  @Test
  void aCloseMovesTimeForACallbackThatWaitsForIt() {
    Event later = bench.open("far", on("a", FAR)).record();
    SoftwareQueue<Output> queue = bench.open("q");
    queue.callback(() -> Uninterruptibly.await(later::synchronize));

    queue.close();

    assertThat(bench.sed.now()).isEqualTo(FAR);
  }

  @Test
  void aCloseMovesTimeForACallbackThatJoinsAFuture() {
    Event later = bench.open("far", on("a", FAR)).record();
    SoftwareQueue<Output> queue = bench.open("q");
    queue.callback(later.toCompletableFuture()::join);

    queue.close();

    assertThat(bench.sed.now()).isEqualTo(FAR);
  }

  @Test
  void afterTheGracePeriodItDoesSoForOneThatWaitsInAnyOtherWay() {
    SedRig hasty = new SedRig(rig, AB, Duration.ofMillis(10));
    Gate fired = rig.gate();
    hasty.open("far", on("a", FAR)).callback(fired::open);
    SoftwareQueue<Output> queue = hasty.open("q");
    queue.callback(fired);

    queue.close();

    assertThat(hasty.sed.now()).isEqualTo(FAR);
  }

  @Test
  void afterTheGracePeriodAnotherExecutorsCloseMovesTimeAsFarAsItNeeds() {
    WorkExecutor<Runnable> host =
        rig.build(rig.builder(rig.newDevice(1)).closeGracePeriod(Duration.ofMillis(10)));
    Timeline timeline = Timeline.create("t");
    SoftwareQueue<Output> outputs = bench.open("outputs", on("a", 80));
    SoftwareQueue<Runnable> log = host.newQueue("log");
    log.waitFor(outputs.record());
    outputs.enqueue(on("a", 160));
    outputs.signal(timeline, 1);
    outputs.enqueue(on("a", FAR));
    log.waitFor(timeline.at(1));
    log.enqueue(rig.step("logged"));

    host.close();

    assertThat(rig.ran).containsExactly("logged");
    assertThat(bench.sed.now()).isEqualTo(160);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aCloseLeavesTimeAloneUntilWhatIsBehindACallbackIsSubmitted() {
    for (int round = 0; round < 20; round++) {
      SedRig own = new SedRig(rig, AB);
      own.open("far", on("a", FAR));
      SoftwareQueue<Output> queue = own.open("q");
      for (Output output : train("b", 8, 50)) {
        queue.enqueue(output);
        queue.callback(() -> {});
      }

      own.executor.close();

      assertThat(own.fired()).hasSize(51);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCloseMovesTimeJustEnoughForACallbackThatWaitsForRoom(boolean shared) {
    QueueBuilder<Output> options = bench.executor.queue("full").capacity(16);
    SoftwareQueue<Output> full = (shared ? options.shared() : options).open();
    SoftwareQueue<Output> queue = bench.open("q");
    queue.callback(() -> train("a", 8, 400).forEach(full::enqueue));

    queue.close();
    full.close();

    assertThat(bench.fired()).hasSize(400);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aCloseMovesTimeForACallbackThatKeepsAnotherFromBeginning() throws Exception {
    ExecutorService one = Executors.newSingleThreadExecutor();
    Event fired = bench.open("outputs", on("a", 80)).record();
    Gate begun = new Gate();
    begun.open();
    bench
        .open("first")
        .callback(
            () -> {
              begun.run();
              Uninterruptibly.await(fired::synchronize);
            },
            one);
    begun.awaitEntered();
    bench.open("second").callback(rig.step("second"), one);

    bench.executor.close();
    one.shutdown();

    assertThat(rig.ran).containsExactly("second");
  }

  @Test
  void whatAThreadEnqueuesBeforeItLetsACloseMoveTimeIsSubmittedFirst() {
    SoftwareQueue<Output> far = bench.open("far", on("a", FAR));
    SoftwareQueue<Output> late = bench.open("late");
    List<Output> once = new ArrayList<>(List.of(on("b", 80)));

    CoreInternals.timeOf(far.control())
        .runWhile(
            () -> {
              once.forEach(late::enqueue);
              once.clear();
              return true;
            });

    assertThat(bench.fired()).containsExactly(80L, FAR);
  }

  @Test
  void anErrorHandlerCanRetrySixtyTimesInOneCycle() {
    AtomicReference<SoftwareQueue<Output>> queue = new AtomicReference<>();
    AtomicLong time = new AtomicLong();
    ErrorPolicy retry =
        ErrorPolicy.reportTo(failure -> queue.get().tryEnqueue(on("a", time.addAndGet(8))));
    queue.set(bench.executor.queue("q").shared().errorPolicy(retry).open());
    bench.sed.advanceTo(59 * 8);

    queue.get().enqueue(on("a", 0));
    bench.sed.advanceTo(FAR);

    assertThat(bench.fired()).containsExactly(60 * 8L);
  }

  @Test
  void aFloodOfLateOutputsDoesNotKeepAStepFromEnding() {

    AtomicReference<SoftwareQueue<Output>> endless = new AtomicReference<>();
    endless.set(
        bench
            .executor
            .queue("endless")
            .shared()
            .errorPolicy(ErrorPolicy.reportTo(failure -> endless.get().tryEnqueue(on("a", 0))))
            .open());
    SoftwareQueue<Output> queue = bench.open("q", on("b", 80));
    endless.get().enqueue(on("a", 0));

    queue.close();

    assertThat(bench.fired()).containsExactly(80L);
  }

  @Test
  void aCloseStillFailsAWaitThatNobodySignals() {
    SedRig hasty = new SedRig(rig, AB, Duration.ZERO);
    SoftwareQueue<Output> queue = hasty.open("q", on("a", 80));
    queue.waitFor(Timeline.create("never").at(1));

    assertThat(Rig.failureOf(queue::close)).hasMessageContaining("closed while held");
    assertThat(hasty.fired()).containsExactly(80L);
  }

  @Test
  void aRealClockFiresWithNoFurtherCallAndNeverEarly() throws Exception {
    SedDevice sed = SedDevice.realTime(AB, 1_000);
    List<Throwable> late = new ArrayList<>();
    SoftwareQueue<Output> queue =
        rig.build(rig.builder(sed)).queue("q").errorPolicy(ErrorPolicy.reportTo(late::add)).open();
    long start;
    long slack = 1_000_000_000;
    do { // However slow the machine, some slack is enough.
      late.clear();
      slack *= 2;
      start = sed.now() + slack;
      queue.enqueueAll(train("a", start, 1_000)); // Eight lanes' worth within 8 ns of real time.
      queue.synchronize();
    } while (!late.isEmpty());

    assertThat(sed.now()).isGreaterThanOrEqualTo((start + 8 * 999) / 8 * 8);
    rig.awaitParked();
  }

  @Test
  void aRealClockMakesAPastOutputUnderflowAndCannotBeStepped() {
    SedDevice sed = SedDevice.realTime(AB, 1);
    SoftwareQueue<Output> queue = rig.build(rig.builder(sed)).newQueue("q");

    queue.enqueue(on("a", sed.now()));

    assertThat(faultOf(queue::synchronize).kind()).isEqualTo(SedFault.Kind.UNDERFLOW);
    assertThatIllegalStateException()
        .isThrownBy(sed::runToEnd)
        .withMessageContaining("SedDevice.stepped");
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aResetEndsTheWaitForARealClock() throws Exception {
    SedDevice sed = SedDevice.realTime(AB, 1e-9);
    SoftwareQueue<Output> queue = rig.build(rig.builder(sed)).newQueue("q");
    queue.enqueue(on("a", Output.MAX_TIMESTAMP));
    Call close = Call.blocked(queue::close);

    sed.reset();

    assertThat(close.thrown()).hasCauseInstanceOf(SedFault.class);
    rig.awaitParked();
  }

  @Test
  void timeCannotBeMovedBackOrFromAHandlerOrWithNoExecutor() {
    List<Throwable> refusals = new ArrayList<>();
    bench.open(
        "q",
        ErrorPolicy.reportTo(failure -> refusals.add(catchThrowable(bench.sed::reset))),
        on("a", 0));
    bench.sed.advanceTo(80);

    assertThat(refusals).singleElement().isInstanceOf(IllegalStateException.class);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bench.sed.advanceTo(79))
        .withMessageContaining("79");
    assertThatIllegalStateException()
        .isThrownBy(SedDevice.stepped(AB)::runToEnd)
        .withMessageContaining("executor");
    assertThatIllegalStateException()
        .isThrownBy(() -> WorkExecutor.create(bench.sed))
        .withMessageContaining("another");
  }

  @Test
  void lowSlackAndAListenersExceptionsAreLoggedSparingly() {
    Logger logger = Logger.getLogger("dev.fenceline.device.sed");
    List<String> log = new CopyOnWriteArrayList<>();
    logger.setFilter(entry -> !log.add(entry.getMessage()));
    SedDevice sed =
        SedDevice.stepped(
            AB.withSlackWarning(800),
            fault -> {
              throw fault;
            });
    try (WorkExecutor<Output> executor = rig.build(rig.builder(sed))) {
      executor
          .queue("q")
          .errorPolicy(ErrorPolicy.reportTo(failure -> {}))
          .open()
          .enqueueAll(train("a", 0, 200));
    } finally {
      logger.setFilter(null);
    }

    assertThat(sed.slack().warningCount()).isEqualTo(100);
    assertThat(log)
        .satisfiesExactly(
            line -> assertThat(line).contains("slack of only 0 (number 1;"),
            line -> assertThat(line).contains("listener"),
            line -> assertThat(line).contains("(number 10;"),
            line -> assertThat(line).contains("(number 100;"));
  }

  @Test
  void onAnyOtherDeviceTheCheckWaitsForTheCommands() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.throwing(new ArithmeticException()));

    assertThat(queue.awaitConsumed(Duration.ofMillis(1))).isFalse();
    assertThat(Rig.waitersOn(queue)).isZero();
    gate.open();

    assertThat(Rig.failureOf(queue::awaitConsumed)).hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aCloseDoesNotLookAtEveryQueueForEveryStep() {
    int count = 50_000;
    List<SoftwareQueue<Output>> idle =
        Stream.generate(() -> bench.executor.queue("idle").shared().open()).limit(count).toList();
    bench.executor.queue("busy").capacity(count).open().enqueueAll(train("a", 8, count));

    bench.executor.close();

    assertThat(bench.fired()).hasSize(count);
    assertThat(idle).allMatch(queue -> queue.toString().contains("closed"));
  }

  @Test
  void anAbortEndsAWaitForConsumption() throws Exception {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1, Trait.TIMED);
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    Gate closing = rig.gate();
    device.onClose = closing;
    device.queue(0).onAccepted = Batch::next;
    SoftwareQueue<String> queue = executor.newQueue("q");
    queue.enqueue("taken and never consumed");
    Call waiting = Call.blocked(queue::awaitConsumed);
    Rig.until(() -> !device.queue(0).batches.isEmpty());

    executor.abort();

    assertThat(waiting.thrown()).isInstanceOf(CommandFailedException.class);
  }
}
