package dev.fenceline.executor;

import static dev.fenceline.device.sed.Output.off;
import static dev.fenceline.device.sed.Output.on;
import static dev.fenceline.device.sed.SedFault.Kind.BUSY;
import static dev.fenceline.device.sed.SedFault.Kind.COLLISION;
import static dev.fenceline.device.sed.SedFault.Kind.FLUSHED;
import static dev.fenceline.device.sed.SedFault.Kind.SEQUENCE_ERROR;
import static dev.fenceline.device.sed.SedFault.Kind.UNDERFLOW;
import static dev.fenceline.executor.Rig.failureOf;
import static dev.fenceline.executor.SedRig.AB;
import static dev.fenceline.executor.SedRig.FAR;
import static dev.fenceline.executor.SedRig.faultOf;
import static dev.fenceline.executor.SedRig.train;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.device.sed.Channel;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.Recording;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.device.sed.SedFault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No output is dropped silently. */
@Tag(Rig.HOST_ONLY)
class TimedFaultsTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aSequenceErrorStopsItsQueueAndEarlierOutputsStillFire() throws Exception {
    SedRig bench = new SedRig(rig, AB.withLanes(1));
    SoftwareQueue<Output> queue = bench.open("q", on("a", 900), on("b", 100), on("b", 1_000));

    SedFault fault = faultOf(queue::awaitConsumed);

    assertThat(List.of(fault.kind(), fault.channel(), fault.timestamp()))
        .containsExactly(SEQUENCE_ERROR, "b", 100L);
    assertThat(fault.blocker()).contains(on("a", 900));
    assertThat(faultOf(() -> queue.enqueue(on("a", FAR)))).isSameAs(fault);
    bench.sed.runToEnd();
    assertThat(faultOf(queue::synchronize)).isSameAs(fault);
    assertThat(bench.fired()).containsExactly(900L);
    assertThat(queue.stats().skipped()).isEqualTo(1);
  }

  @Test
  void theCheckCostsNoSlackAndTheBarrierFindsWhatItCannot() throws Exception {
    SedRig bench = new SedRig(rig, SedConfig.of(List.of(Channel.named("a").withBusyTime(100))));
    SoftwareQueue<Output> queue = bench.executor.newQueue("q");
    queue.enqueueAll(List.of(on("a", 80), off("a", 160)));

    queue.awaitConsumed();
    assertThat(bench.sed.now()).isZero();
    Call barrier = Call.blocked(queue::synchronize);
    bench.sed.advanceTo(160);

    assertThat(((SedFault) barrier.thrown().getCause()).kind()).isEqualTo(BUSY);
  }

  @Test
  void aCollisionFailsBothQueuesAndAReplacementNeither() throws Exception {
    SedRig bench = new SedRig(rig, AB);
    SoftwareQueue<Output> first = bench.open("first", on("a", 80));
    SoftwareQueue<Output> second = bench.open("second", on("a", 81));
    SoftwareQueue<Output> replaced = bench.open("replaced", on("b", 80));
    SoftwareQueue<Output> replacing = bench.open("replacing", off("b", 80));

    bench.sed.advanceTo(80);

    assertThat(faultOf(first::synchronize).blocker()).contains(on("a", 81));
    assertThat(faultOf(second::synchronize).blocker()).contains(on("a", 80));
    replaced.synchronize();
    replacing.synchronize();
    assertThat(bench.recording.firedOutputs()).containsExactly(off("b", 80));
  }

  @Test
  void closeRunsTimeForwardAndThrowsWhatFiringFinds() {
    SedRig bench = new SedRig(rig, AB);
    bench.open("q", on("a", 80), off("a", 81), on("b", 160));

    CommandFailedException failure = failureOf(bench.executor::close);

    assertThat(((SedFault) failure.getCause()).kind()).isEqualTo(COLLISION);
    assertThat(failure.furtherFailures()).isEqualTo(1);
    assertThat(failure.getSuppressed()).isEmpty();
    assertThat(bench.fired()).as("it was in a lane already").containsExactly(160L);
  }

  @Test
  void aHandlerIsToldOfEachFaultAndTheRestFire() {
    SedRig bench = new SedRig(rig, AB.withLanes(2));
    List<Long> positions = new ArrayList<>();
    ErrorPolicy policy = ErrorPolicy.reportTo(failure -> positions.add(failure.position()));

    bench
        .open("q", policy, on("a", 80), on("a", 81), on("b", 0), on("b", 40), on("b", 160))
        .close();

    assertThat(positions).containsExactly(2L, 3L, 0L, 1L);
    assertThat(bench.fired()).containsExactly(160L);
  }

  @Test
  void aCheckThrowsAFaultOnceAndHidesNoEarlierOneThatIsFoundLater() throws Exception {
    SedRig bench = new SedRig(rig, AB);
    SoftwareQueue<Output> queue =
        bench.open("q", ErrorPolicy.failAtBarrier(), on("a", 80), on("a", 81));
    Event colliding = queue.record();
    for (int round = 0; round < 2; round++) {
      queue.enqueue(on("b", 0));
      assertThat(faultOf(queue::awaitConsumed).kind()).isEqualTo(UNDERFLOW);
      queue.awaitConsumed();
    }

    bench.sed.runToEnd();

    CommandFailedException failure = failureOf(colliding::synchronize);
    assertThat(List.of(failure.position(), failure.furtherFailures())).containsExactly(0L, 1L);
    queue.close();
  }

  @Test
  void aResetOfTheDeviceFailsWhatIsInTheLanesOrHeldByThemAsOnePieceOfNews() throws Exception {
    SedRig bench = new SedRig(rig, AB.withDepth(4));
    SoftwareQueue<Output> strict = bench.executor.newQueue("strict");
    SoftwareQueue<Output> lenient =
        bench.executor.queue("lenient").errorPolicy(ErrorPolicy.failAtBarrier()).open();
    strict.enqueueAll(train("a", FAR, 10));
    bench.sed.advanceBy(0);
    lenient.enqueueAll(train("b", 800, 10));

    bench.sed.reset();

    CommandFailedException failure = failureOf(strict::synchronize);
    assertThat(((SedFault) failure.getCause()).kind()).isEqualTo(FLUSHED);
    assertThat(List.of(failure.furtherFailures(), strict.stats().skipped()))
        .containsExactly(4L, 5L);
    assertThat(failureOf(lenient::synchronize).furtherFailures()).isEqualTo(9);
    strict.reset();
    strict.enqueue(on("a", 80));
    bench.executor.close();
    assertThat(bench.fired()).containsExactly(80L);
  }

  @Test
  void aFaultFoundAfterItsQueueWasResetIsThrownByClose() {
    SedRig bench = new SedRig(rig, AB);
    SoftwareQueue<Output> queue = bench.open("q", on("a", 80), on("a", 81), on("b", 0));

    assertThat(((SedFault) queue.reset().orElseThrow().getCause()).kind()).isEqualTo(UNDERFLOW);

    assertThat(faultOf(queue::close).kind()).isEqualTo(COLLISION);
  }

  @Test
  void anUnknownChannelOrABadArbiterFailsOnlyThatOutput() throws Exception {
    SedRig bench = new SedRig(rig, AB.withArbiter((lanes, cycle) -> cycle == 1 ? -1 : 0));

    assertThat(failureOf(bench.open("typo", on("c", 80))::close))
        .cause()
        .hasMessageContaining("no channel 'c'");
    assertThat(failureOf(bench.open("lane", on("a", 8))::close))
        .cause()
        .hasMessageContaining("lane -1");
    bench.open("sound", on("a", 80)).close();

    assertThat(bench.fired()).containsExactly(80L);
  }

  @Test
  void anAbortReturnsWhatWasNotTakenAndTellsTheListenerOfTheRest() throws Exception {
    SedRig bench = new SedRig(rig, AB.withDepth(2));
    SoftwareQueue<Output> queue = bench.executor.queue("q").capacity(4).open();
    List<Output> outputs = train("a", 80, 6);
    outputs.forEach(queue::enqueue);
    bench.sed.advanceBy(0);
    Call check = Call.blocked(queue::awaitConsumed);
    Event settled = queue.record().settled();

    assertThat(bench.executor.abort()).isEqualTo(outputs.subList(3, 6));

    assertThat(check.thrown()).hasCauseInstanceOf(CancellationException.class);
    settled.synchronize();
    assertThat(bench.recording.faults())
        .extracting(SedFault::output)
        .isEqualTo(outputs.subList(0, 3));
    assertThat(queue.stats().inDoubt()).isEqualTo(3);
    assertThat(rig.log).isEmpty();
    assertThatIllegalStateException()
        .isThrownBy(bench.sed::runToEnd)
        .withMessageContaining("running");
  }

  @Test
  void aCancelDropsWhatIsHeldBackAndNotWhatTheDeviceHas() {
    SedRig bench = new SedRig(rig, AB.withDepth(2));
    SoftwareQueue<Output> queue = bench.open("q", train("a", 80, 6).toArray(Output[]::new));

    queue.cancel();
    bench.sed.runToEnd();

    assertThat(failureOf(queue::synchronize).position()).isEqualTo(3);
    assertThat(bench.fired()).containsExactly(80L, 88L, 96L);
    assertThat(queue.stats().skipped()).isEqualTo(3);
  }

  @Test
  void aSynchronousQueueThrowsFromTheEnqueueThatIsLate() {
    SedRig bench = new SedRig(rig, AB);
    SoftwareQueue<Output> queue = bench.executor.queue("q").synchronous().open();

    queue.enqueue(on("a", FAR));

    assertThat(faultOf(() -> queue.enqueue(on("a", 0))).kind()).isEqualTo(UNDERFLOW);
  }

  @Test
  void aFaultNeverNamesTheSiteOfALaterOutputInTheSameSlot() {
    SedRig bench = new SedRig(rig, AB);
    SoftwareQueue<Output> lapped =
        bench.executor.queue("lapped").capacity(2).recordEnqueueSites().open();
    SoftwareQueue<Output> roomy = bench.executor.queue("roomy").recordEnqueueSites().open();
    roomy.enqueue(on("a", 800));
    lapped.enqueue(on("a", 801));
    train("b", 80, 2).forEach(lapped::enqueue);

    assertThat(failureOf(lapped::close).getSuppressed()).isEmpty();
    assertThat(failureOf(roomy::close)).hasMessageContaining("TimedFaultsTest");
  }

  @Test
  void theWatchdogNamesAnOutputThatIsDueBeyondItsDeadline() throws Exception {
    Watchdog watchdog = Watchdog.failAfter(Duration.ofMillis(10)).onStall(stall -> {});
    // The watchdog's thread is made after the worker. If it looked before the device had the
    // output, it would rightly report a worker that the machine has kept waiting.
    CountDownLatch consumed = new CountDownLatch(1);
    ExecutorBuilder<Output> options =
        rig.builder(SedDevice.stepped(AB)).threadFactory(rig.delaying(1, consumed::await));
    SoftwareQueue<Output> queue = rig.build(options.watchdog(watchdog)).newQueue("q");

    queue.enqueue(on("a", FAR));
    queue.awaitConsumed();
    consumed.countDown();

    assertThat(failureOf(queue::synchronize)).cause().hasMessageContaining("'a' = 1 at " + FAR);
  }

  @Test
  void aWatchdogSeesEachOutputOfTheFirstBatchFire() {
    SedDevice sed = SedDevice.stepped(AB);
    SoftwareQueue<Output> queue =
        rig.build(rig.builder(sed).watchdog(Watchdog.failAfter(Duration.ofMinutes(1))))
            .newQueue("q");

    queue.enqueueAll(train("a", 80, 100));
    sed.advanceTo(80);

    assertThat(queue.control().state.progress.settled.get()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void outputsAreInDoubtHoweverTheyWereBatched(boolean oneByOne) {
    SedRig bench = new SedRig(rig, AB);
    SoftwareQueue<Output> queue = bench.open("q", on("a", FAR), on("a", FAR + 1));
    for (Output output : train("b", 80, 300)) {
      queue.enqueue(output);
      bench.sed.advanceTo(oneByOne ? output.timestamp() : 0);
    }

    failureOf(queue::close);

    assertThat(queue.stats().inDoubt()).isEqualTo(301);
  }

  @Test
  void underACloseTheRescueHookActsInTheCycleOfItsFault() {
    Recording recording = Recording.of(AB);
    SedDevice sed = SedDevice.stepped(AB, recording);
    AtomicBoolean isFirst = new AtomicBoolean(true);
    RescueHook<Output> switchOff =
        (executor, failure) -> {
          if (isFirst.getAndSet(false)) { // The flush is a failure too.
            sed.reset();
            SoftwareQueue<Output> rescue = executor.newQueue("rescue");
            rescue.enqueue(off("a", sed.now() + 8));
            rescue.synchronize();
          }
        };
    WorkExecutor<Output> executor = rig.build(rig.builder(sed).rescue(1, switchOff));
    executor.newQueue("q").enqueueAll(List.of(on("a", 8), off("a", FAR), on("b", 80), on("b", 81)));

    assertThat(failureOf(executor::close).getSuppressed()).isEmpty();

    assertThat(recording.firedOutputs()).containsExactly(on("a", 8), off("a", 88));
  }
}
