package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.Correlation;
import dev.fenceline.device.clock.Interval;
import dev.fenceline.device.clock.ModelClock;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Uninterruptibly;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimedEventTest {
  private static final long FAR = 1L << 60;
  private static final Duration TICK = Duration.ofNanos(1000);

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void twoTimedEventsSpanTheWorkBetweenThem() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("work");
    long outerStart = System.nanoTime();
    TimedEvent start = queue.recordTimed();
    Gate gate = rig.hold(queue);
    long innerStart = System.nanoTime();
    TimedEvent end = queue.recordTimed();
    start.synchronize();
    assertThatIllegalStateException()
        .isThrownBy(end::timestamp)
        .withMessageContaining("synchronize it first");
    long inner = System.nanoTime() - innerStart;
    gate.open();
    end.synchronize();

    assertThat(end.elapsedSince(start).toNanos()).isBetween(inner, System.nanoTime() - outerStart);
  }

  @Test
  void eventsOfTwoDevicesDoNotSubtract() throws Exception {
    TimedEvent first = rig.start(1).newQueue("a").recordTimed();
    TimedEvent second = rig.start(1).newQueue("b").recordTimed();
    Event.allOf(first, second).synchronize();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> second.elapsedSince(first))
        .withMessageContaining("correlate");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherQueueCanWaitForATimedEvent(boolean exclusive) throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> source = executor.newQueue("source", 0);
    QueueBuilder<Runnable> options = executor.queue("waiter").hardwareQueue(1);
    SoftwareQueue<Runnable> waiter = (exclusive ? options.exclusive() : options.shared()).open();
    Gate gate = rig.hold(source);
    TimedEvent before = source.recordTimed();
    waiter.waitFor(before);
    TimedEvent after = waiter.recordTimed();

    gate.open();
    after.synchronize();

    assertThat(after.timestamp()).isGreaterThanOrEqualTo(before.timestamp());
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void oneBehindAFailureFailsAndIsNoSkippedCommand() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("work");
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.throwing(new IllegalStateException("bad")));
    TimedEvent event = queue.recordTimed();
    gate.open();

    Rig.failureOf(event::synchronize);
    assertThat(Rig.failureOf(event::timestamp)).hasRootCauseMessage("bad");
    assertThat(queue.stats().skipped()).isZero();
  }

  @Test
  void aCancelEndsOneThatIsStuckOnTheDeviceBehindAnotherQueue() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    rig.hold(executor.newQueue("stuck"));
    SoftwareQueue<Runnable> queue = executor.newQueue("timed");
    TimedEvent event = queue.recordTimed();

    queue.cancel();

    assertThat(Rig.failureOf(event::synchronize)).hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void timestampsKeepToTheWindowAndDoNotWidenIt() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1, Trait.IN_ORDER);
    SoftwareQueue<String> queue = stepped.executor.newQueue("timed");
    List<TimedEvent> events = Stream.generate(queue::recordTimed).limit(50).toList();
    stepped.dispatch();

    for (int i = 0; i < events.size(); i++) {
      assertThat(stepped.hardware(0).batches).hasSizeBetween(1, 2);
      stepped.device.time = i;
      stepped.runNext(0);
      assertThat(events.get(i).timestamp()).isEqualTo(stepped.device.clock.at(i));
    }
  }

  @Test
  void aDeviceThatForgetsTheStampIsTold() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1, Trait.IN_ORDER);
    stepped.executor.newQueue("timed").recordTimed();
    stepped.dispatch();

    assertThatIllegalStateException()
        .isThrownBy(stepped.hardware(0).batches.element()::completed)
        .withMessageContaining("stamped()");
  }

  @Test
  void aDeviceWithNoClockRefusesThemAndLosesNothing() {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1, Trait.IN_ORDER);
    device.clock = null;
    SoftwareQueue<String> queue = rig.build(rig.builder(device)).newQueue("timed");

    assertThatThrownBy(queue::recordTimed)
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("has no clock");
    assertThat(queue.stats().accepted()).isZero();
  }

  @Test
  void onATimedDeviceItShowsWhenTheEarlierOutputsHadFiredAndHoldsUpNoLaterOne() {
    SedRig sed =
        new SedRig(rig, SedRig.AB.withClock(ModelClock.exact().withOffset(Duration.ofNanos(5))));
    SoftwareQueue<Output> queue = sed.open("pulses");
    TimedEvent start = queue.recordTimed();
    queue.enqueue(Output.on("a", 8000));
    TimedEvent end = queue.recordTimed();
    queue.enqueueAll(List.of(Output.on("b", 800), Output.off("b", 16_000)));

    sed.sed.advanceTo(7999);
    assertThat(end.isComplete()).isFalse();
    sed.sed.advanceTo(20_000);

    assertThat(sed.fired()).containsExactly(800L, 8000L, 16_000L);
    assertThat(end.elapsedSince(start)).isEqualTo(Duration.ofNanos(8000));
    assertThat(end.timestamp().nanosOn(sed.sed.clock().orElseThrow())).isEqualTo(8005);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.correlate(Duration.ZERO, Duration.ZERO))
        .withMessageContaining("stepped or scaled");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  @Tag(Rig.LENGTHY)
  void correlationFindsTheOffsetsOfTwoLiveDevices() throws Exception {
    Correlation early =
        correlate(ModelClock.exact().withTick(TICK).withOffset(Duration.ofNanos(-3000)));
    Correlation late =
        correlate(ModelClock.exact().withTick(TICK).withOffset(Duration.ofNanos(6000)));
    long now = System.nanoTime();

    assertThat(early.offsetAt(now)).matches(offset -> offset.contains(-3000));
    assertThat(late.offsetAt(now).minus(early.offsetAt(now)))
        .matches(apart -> apart.contains(9000));
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aLiveClockThatDriftsBeyondItsBoundIsFoundOut() {
    HostDevice device = HostDevice.withQueues(1, ModelClock.exact().withDriftPpm(100_000));
    SoftwareQueue<Runnable> queue = rig.build(rig.builder(device)).newQueue("clock");

    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                queue.correlate(
                    Duration.ZERO,
                    Duration.ofSeconds(30),
                    Correlation.of(device.clock().orElseThrow(), 10)))
        .withMessageContaining("drift bound of 10.0 ppm is wrong");
  }

  @Test
  @Tag(Rig.LENGTHY)
  void timedEventsBehindAFarOutputAreBounded() {
    SedRig sed = new SedRig(rig, SedRig.AB);
    SoftwareQueue<Output> queue = sed.open("pulses", Output.on("a", SedRig.FAR));

    assertThatIllegalStateException()
        .isThrownBy(() -> IntStream.range(0, 65_536 + 2 * 4096).forEach(i -> queue.recordTimed()))
        .withMessageContaining("timed events behind work that has not ended");
    assertThat(queue.stats().depth()).isGreaterThan(65_536);
    sed.sed.runToEnd();
    TimedEvent later = queue.recordTimed();
    sed.sed.advanceBy(0);
    assertThat(later.timestamp().nanosOn(sed.sed.clock().orElseThrow())).isEqualTo(SedRig.FAR);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void samplingKeepsToItsTimeoutBehindAStuckCommand() throws Exception {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1, Trait.IN_ORDER);
    SoftwareQueue<String> queue = rig.build(rig.builder(device)).newQueue("clock");
    Correlation correlation = withOneLooseSample(device);
    Call sampling =
        Call.start(
            "sampler", () -> queue.correlate(Duration.ZERO, Duration.ofMillis(500), correlation));
    Rig.until(() -> !device.queues.get(0).batches.isEmpty());

    device.queues.get(0).runNext();
    sampling.join();

    assertThat(correlation.sampleCount()).isEqualTo(2);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void slowSamplesStillRefuteAClockAtTheWrongRate() throws Exception {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1, Trait.IN_ORDER);
    SoftwareQueue<String> queue = rig.build(rig.builder(device)).newQueue("clock");
    Call sampling = Call.start("sampler", () -> queue.correlate(Duration.ofDays(1), Duration.ZERO));
    Rig.until(() -> !device.queues.get(0).batches.isEmpty());
    device.queues.get(0).runNext();
    Rig.until(() -> !device.queues.get(0).batches.isEmpty());
    long start = System.nanoTime();

    Rig.until(() -> System.nanoTime() - start > Duration.ofMillis(1100).toNanos());
    device.time = Duration.ofMinutes(10).toNanos();
    device.queues.get(0).runNext();

    assertThat(sampling.thrown()).hasMessageContaining("drift bound");
  }

  @Test
  void samplingStopsOnceItIsPreciseEnoughAndHasTestedTheRate() throws Exception {
    Correlation correlation =
        rig.start(1).newQueue("clock").correlate(Duration.ofMinutes(1), Duration.ofDays(1));

    assertThat(correlation.sampleCount()).isGreaterThan(1);
  }

  @Test
  void aCorrelationPlacesATimedEventInsideItsHostSpan() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("clock");
    Correlation correlation = queue.correlate(Duration.ZERO, Duration.ZERO);
    long samples = correlation.sampleCount();
    long before = System.nanoTime();
    TimedEvent event = queue.recordTimed();
    event.synchronize();
    long after = System.nanoTime();
    queue.correlate(Duration.ZERO, Duration.ZERO, correlation);

    Interval placed = correlation.toHost(event.timestamp());
    assertThat(correlation.sampleCount()).isEqualTo(samples + 1);
    assertThat(placed.low()).isLessThanOrEqualTo(after);
    assertThat(placed.high()).isGreaterThanOrEqualTo(before);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                rig.start(1).newQueue("other").correlate(Duration.ZERO, Duration.ZERO, correlation))
        .withMessageContaining("one for each device");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aTimedDeviceAtLifeSpeedCanBeCorrelated() throws Exception {
    long before = System.nanoTime();
    SedDevice device = SedDevice.realTime(SedRig.AB, 1);
    long after = System.nanoTime();

    Interval offset =
        rig.build(rig.builder(device))
            .newQueue("clock")
            .correlate(Duration.ZERO, Duration.ofMillis(20))
            .offsetAt(after);

    assertThat(offset.low()).isLessThanOrEqualTo(-before);
    assertThat(offset.high()).isGreaterThanOrEqualTo(-after);
  }

  private static Correlation withOneLooseSample(SteppedDevice<String> device) {
    Correlation correlation = Correlation.of(device.clock);
    correlation.add(-FAR, device.clock.at(0), FAR);
    return correlation;
  }

  private Correlation correlate(ModelClock clock) throws InterruptedException {
    return rig.build(rig.builder(HostDevice.withQueues(1, clock)))
        .newQueue("clock")
        .correlate(Duration.ZERO, Duration.ofMillis(100));
  }

  @Test
  void aCallbackCannotCorrelateThroughItsOwnQueue() {
    SoftwareQueue<Runnable> queue = rig.start(1).queue("work").shared().open();

    queue.callback(() -> Uninterruptibly.await(() -> queue.correlate(TICK, Duration.ofMinutes(1))));

    assertThat(Rig.failureOf(queue::synchronize).getCause()).hasMessageContaining("correlate()");
  }

  @Test
  void samplingGoesOnWhileItIsNotPreciseEnoughAndEndsWithACancel() throws Exception {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1, Trait.IN_ORDER);
    SoftwareQueue<String> queue = rig.build(rig.builder(device)).newQueue("clock");
    Correlation correlation = withOneLooseSample(device);
    Call sampling =
        Call.start(
            "sampler", () -> queue.correlate(Duration.ZERO, Duration.ofDays(1), correlation));
    for (int i = 0; i < 2; i++) {
      Rig.until(() -> !device.queues.get(0).batches.isEmpty());
      device.time = System.nanoTime();
      device.queues.get(0).runNext();
    }
    Rig.until(() -> !device.queues.get(0).batches.isEmpty());

    queue.cancel();

    assertThat(sampling.thrown()).hasCauseInstanceOf(CancellationException.class);
    assertThat(correlation.sampleCount()).isEqualTo(3);
  }
}
