package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.trace.LatencyHistogram;
import dev.fenceline.executor.trace.LatencyLog;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LatencyTest {
  private static final long MILLISECOND = 1_000_000;

  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachCommandIsTimedOnceAndTheWorstCaseShows(boolean shared) throws Exception {
    QueueBuilder<Runnable> options = rig.start(1).queue("work").capacity(3).recordLatencies();
    SoftwareQueue<Runnable> queue = (shared ? options.shared() : options).open();
    long start = System.nanoTime();
    Gate gate = rig.hold(queue);
    queue.waitFor(Event.allOf());
    queue.enqueue(Rig.NO_OP);
    assertThat(queue.tryEnqueue(Rig.NO_OP)).isFalse();
    Call waiter = Call.blocked(queue::synchronize);
    assertThat(queue.synchronize(Duration.ofMillis(30))).isFalse();
    gate.open();
    waiter.join();
    Latency first = queue.latency(Latency.Kind.COMPLETION);
    for (int i = 0; i < 100; i++) {
      queue.enqueue(Rig.NO_OP);
    }
    queue.synchronize();

    long most = (System.nanoTime() - start) * 101 / 100;
    assertThat(first.count()).isEqualTo(2);
    assertThat(first.percentile(0).toNanos()).isBetween(29 * MILLISECOND, most);
    assertThat(queue.latency(Latency.Kind.COMPLETION).since(first).count()).isEqualTo(100);
    assertThat(queue.latency(Latency.Kind.ENQUEUE).count()).isEqualTo(102);
    assertThat(queue.latency(Latency.Kind.SYNCHRONIZE).count()).isEqualTo(3);
    assertThat(queue.latency(Latency.Kind.SYNCHRONIZE).max().toNanos())
        .isBetween(29 * MILLISECOND, most);
  }

  @Test
  void aProducerThatIsHeldUpGetsItsOmittedSamplesJustAsHdrHistogramWouldAddThem() {
    Random random = new Random(3);
    for (int trial = 0; trial < 200; trial++) {
      long interval = random.nextLong(1, 5000);
      long nanos = random.nextLong(2000 * interval);
      LatencyLog log = new LatencyLog(1, 0, interval, false);
      Histogram expected = log.enqueue.snapshot();
      expected.recordValueWithExpectedInterval(nanos, interval);

      log.onEnqueued(nanos);

      assertThat(log.enqueue.snapshot()).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "4, 5", "10, 11", "500, 11"})
  void aSlowCommandIsCorrectedOnlyForAsLongAsItsProducerStood(long nextAfterMillis, long samples) {
    LatencyLog log = new LatencyLog(2, 0, MILLISECOND, false);
    log.setStart(0, 0);
    log.setStart(1, nextAfterMillis * MILLISECOND);

    log.onFreed(1, 10 * MILLISECOND);
    log.onFreed(2, Math.max(10, nextAfterMillis) * MILLISECOND);

    assertThat(log.completion.snapshot().getTotalCount()).isEqualTo(samples);
  }

  @Test
  void aStallOfADayAtANanosecondIsCorrectedInOneCall() {
    LatencyLog log = new LatencyLog(1, 0, 1, false);

    log.onEnqueued(Long.MAX_VALUE);

    assertThat(log.enqueue.snapshot().getTotalCount()).isEqualTo(Duration.ofDays(1).toNanos());
  }

  @Test
  void aRateGivenToTheBuilderCorrectsABlockedEnqueue() throws Exception {
    SoftwareQueue<Runnable> queue =
        rig.start(1)
            .queue("work")
            .capacity(1)
            .shared()
            .recordLatencies(Duration.ofMillis(1))
            .open();
    Gate gate = rig.hold(queue);
    Call blocked = Call.blocked(() -> queue.enqueue(Rig.NO_OP));
    Rig.until(() -> queue.stats().timeFull().toMillis() >= 20);
    gate.open();
    blocked.join();

    assertThat(queue.latency(Latency.Kind.ENQUEUE).count()).isGreaterThan(20);
  }

  @Test
  void anOutputIsTimedUntilItsDeviceAcceptsIt() {
    SedRig sed = new SedRig(rig, SedRig.AB);
    SoftwareQueue<Output> queue = sed.executor.queue("pulses").recordLatencies().open();
    queue.enqueue(Output.on("a", SedRig.FAR));

    sed.sed.advanceBy(0);
    assertThat(queue.latency(Latency.Kind.COMPLETION).count()).isOne();
    sed.sed.runToEnd();
    assertThat(queue.latency(Latency.Kind.COMPLETION).count()).isOne();
  }

  @Test
  void skippedCommandsAreNoSamplesAndAnEnqueueThatTimesOutIs() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).queue("work").capacity(2).recordLatencies().open();
    queue.waitFor(Timeline.create("never").at(1));
    queue.enqueue(Rig.NO_OP);
    assertThat(queue.tryEnqueue(Rig.NO_OP, Duration.ofMillis(1))).isFalse();

    queue.cancel();
    queue.record().settled().synchronize();

    assertThat(queue.latency(Latency.Kind.COMPLETION).count()).isZero();
    assertThat(queue.latency(Latency.Kind.ENQUEUE).count()).isEqualTo(2);
  }

  @Test
  void misuseIsNamed() {
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> queue = executor.queue("work").recordLatencies().open();
    Latency empty = queue.latency(Latency.Kind.ENQUEUE);

    assertThat(List.of(empty.max(), empty.mean(), empty.percentile(99)))
        .containsOnly(Duration.ZERO);
    assertThatIllegalStateException()
        .isThrownBy(() -> executor.newQueue("plain").latency(Latency.Kind.ENQUEUE))
        .withMessageContaining("recordLatencies()");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> executor.queue("x").recordLatencies(Duration.ZERO))
        .withMessageContaining("PT0S");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> empty.percentile(101))
        .withMessageContaining("101");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> empty.since(queue.latency(Latency.Kind.COMPLETION)))
        .withMessageContaining("same queue and kind");
  }

  @Test
  void batchesAndWaitsForAnEventAreTimedToo() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).queue("work").recordLatencies().open();
    long start = System.nanoTime();
    queue.enqueueAll(List.of(Rig.NO_OP, Rig.NO_OP, Rig.NO_OP));
    queue.enqueue(Rig.NO_OP);

    queue.record().synchronize();

    long most = (System.nanoTime() - start) * 101 / 100;
    assertThat(queue.latency(Latency.Kind.SYNCHRONIZE).count()).isOne();
    assertThat(queue.latency(Latency.Kind.COMPLETION).count()).isEqualTo(4);
    for (Latency.Kind kind : Latency.Kind.values()) {
      assertThat(queue.latency(kind).max().toNanos()).isLessThanOrEqualTo(most);
    }
  }

  /** The samples count up from zero, so a consistent copy has exactly the first so many. */
  @Test
  @Tag(Rig.LENGTHY)
  void aSnapshotDuringRecordingIsConsistent() {
    LatencyHistogram histogram = LatencyHistogram.concurrent();
    Thread writer = new Thread(() -> LongStream.range(0, 3_000_000).forEach(histogram::record));
    writer.start();

    for (boolean isLast = false; !isLast; ) {
      isLast = !writer.isAlive();
      Histogram copy = histogram.snapshot();
      long count = copy.getTotalCount();
      assertThat(copy.getCountBetweenValues(0, LatencyHistogram.LONGEST)).isEqualTo(count);
      assertThat(copy.getMaxValue())
          .isEqualTo(count < 2 ? 0 : copy.highestEquivalentValue(count - 1));
    }

    assertThat(histogram.snapshot().getTotalCount()).isEqualTo(3_000_000);
  }

  @Test
  void aWaitForOneOfTheQueuesEventsCountsAsASynchronize() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).queue("work").recordLatencies().open();
    rig.hold(queue);

    assertThat(queue.record().synchronize(Duration.ofMillis(1))).isFalse();

    assertThat(queue.latency(Latency.Kind.SYNCHRONIZE).count()).isEqualTo(1);
  }
}
