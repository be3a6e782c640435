package dev.fenceline.executor;

import static dev.fenceline.device.sed.Output.off;
import static dev.fenceline.device.sed.Output.on;
import static dev.fenceline.executor.SedRig.AB;
import static dev.fenceline.executor.SedRig.FAR;
import static dev.fenceline.executor.SedRig.train;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.executor.core.CoreInternals;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An output that is due far ahead holds up nothing that is due sooner. */
@Tag(Rig.HOST_ONLY)
class TimedIndependenceTest {
  @RegisterExtension final Rig rig = new Rig();

  private final SedRig bench = new SedRig(rig, AB.withDepth(4));
  private final SoftwareQueue<Output> far =
      bench.executor.queue("far").capacity(64).maxInFlight(1).open();

  @Test
  void oneQueuesFarFutureOutputDoesNotDelayAnothersBarrier() throws Exception {
    far.enqueue(on("a", FAR));

    assertNeighbourIsFree(far.record());
  }

  @Test
  void norDoesAFenceOnAQueueThatAFullLaneHoldsBack() throws Exception {
    far.enqueueAll(train("a", FAR, 60));

    assertNeighbourIsFree(far.fence());
    assertThat(far.awaitConsumed(Duration.ZERO)).isFalse();
  }

  @Test
  void norDoesAFenceBehindASignalOrACallback() throws Exception {
    far.enqueue(on("a", FAR));
    far.signal(Timeline.create("done"), 1);
    SoftwareQueue<Output> calling = bench.open("calling", on("a", 2 * FAR));
    calling.callback(() -> {});

    assertNeighbourIsFree(Event.allOf(far.fence(), calling.fence()));
  }

  @Test
  void aFullLaneHoldsBackItsProducerOnceTheQueueIsFullToo() throws Exception {
    List<Output> outputs = train("a", 800, 200);
    int accepted = 0;
    while (far.tryEnqueue(outputs.get(accepted))) {
      accepted++;
      bench.sed.advanceBy(0);
    }
    assertThat(accepted).isEqualTo(4 + 64);

    Call producer = Call.blocked(far::awaitConsumed);
    bench.sed.runToEnd();

    producer.join();
    assertThat(bench.recording.firedOutputs()).isEqualTo(outputs.subList(0, accepted));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.LENGTHY)
  void aLongPulseInFlightNeverDelaysEarlierOutputsBehindIt(boolean shared) throws Exception {
    for (int seed = 0; seed < 20; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      SedRig own = new SedRig(rig, AB.withDepth(2 + random.nextInt(8)));
      QueueBuilder<Output> options = own.executor.queue("q").capacity(2 + random.nextInt(8));
      SoftwareQueue<Output> queue = (shared ? options.shared() : options).open();
      queue.enqueueAll(List.of(on("a", 8), off("a", 100_008)));

      for (long time = 16; time < 100_000; time += 8L * random.nextInt(1, 100)) {
        assertThat(queue.tryEnqueue(on("b", time), Duration.ofSeconds(30)))
            .as("seed " + seed)
            .isTrue();
        own.sed.advanceTo(time);
        assertThat(own.fired()).as("seed " + seed).endsWith(time);
      }

      assertThat(queue.record().isComplete()).isFalse();
      own.executor.close();
      assertThat(own.fired()).endsWith(100_008L);
    }
  }

  @Test
  void whatFiresBehindALongPulseTakesNoMemory() {
    SedDevice sed = SedDevice.stepped(AB);
    SoftwareQueue<Output> queue = rig.build(rig.builder(sed)).newQueue("q");
    queue.enqueue(on("a", FAR));
    List<WeakReference<Output>> early = new ArrayList<>();

    for (long time = 8; time <= 80_000; time += 8) {
      Output output = on("b", time);
      early.add(new WeakReference<>(output));
      queue.enqueue(output);
      sed.advanceTo(time);
    }

    assertThat(CoreInternals.batchesInFlight(queue.control())).isLessThanOrEqualTo(64);
    Rig.until(
        () -> {
          System.gc();
          return early.stream()
              .skip(1)
              .allMatch(output -> output.get() == null); // Slack names the first.
        });
    queue.close();
    assertThat(queue.stats().skipped()).isZero();
  }

  @Test
  void skippedOutputsDoNotTakeLaterOnesInTheirSlotsWithThem() throws Exception {
    SoftwareQueue<Output> queue = bench.executor.queue("q").capacity(16).open();
    queue.enqueueAll(List.of(on("a", 80), on("a", 0), on("a", 88), on("a", 96)));
    Rig.failureOf(queue::awaitConsumed);
    queue.reset();
    List<Output> later = train("b", 800, 16);

    later.forEach(queue::enqueue);
    queue.close();

    assertThat(bench.recording.firedOutputs()).endsWith(later.toArray(Output[]::new));
    assertThat(queue.stats().skipped()).isEqualTo(2);
  }

  private void assertNeighbourIsFree(Event pending) throws Exception {
    bench.sed.advanceBy(0);
    SoftwareQueue<Output> near = bench.executor.newQueue("near");
    near.enqueue(on("b", 80));
    near.awaitConsumed();
    Call barrier = Call.blocked(near::synchronize);

    bench.sed.advanceTo(80);

    barrier.join();
    assertThat(pending.isComplete()).isFalse();
  }
}
