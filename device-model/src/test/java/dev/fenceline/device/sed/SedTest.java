package dev.fenceline.device.sed;

import static dev.fenceline.device.sed.Output.off;
import static dev.fenceline.device.sed.Output.on;
import static dev.fenceline.device.sed.SedFault.Kind.BUSY;
import static dev.fenceline.device.sed.SedFault.Kind.COLLISION;
import static dev.fenceline.device.sed.SedFault.Kind.FLUSHED;
import static dev.fenceline.device.sed.SedFault.Kind.SEQUENCE_ERROR;
import static dev.fenceline.device.sed.SedFault.Kind.UNDERFLOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SedTest {
  private static final SedConfig AB = SedConfig.of("a", "b");

  private final List<Integer> lanes = new ArrayList<>();
  private final List<Long> firedAt = new ArrayList<>();
  private final List<SedFault> faults = new ArrayList<>();

  @Test
  void anOutputFiresAsTheClockEntersItsCycleAndKeepsItsFineTime() {
    Sed sed = sed(AB);
    sed.submit(on("a", 803));

    sed.advanceTo(799);
    assertThat(firedAt).isEmpty();
    sed.advanceBy(1);

    assertThat(firedAt).containsExactly(803L);
    assertThat(sed.pending()).isZero();
  }

  @Test
  void compensationMovesAnOutputEitherWay() {
    Sed sed =
        sed(
            SedConfig.of(
                List.of(
                    Channel.named("fast").withCompensation(3),
                    Channel.named("slow").withCompensation(-2))));

    Stream.of(on("fast", 101), on("slow", 101), on("slow", 23)).forEach(sed::submit);
    sed.runToEnd();

    assertThat(firedAt).containsExactly(85L, 125L);
    assertThat(faults)
        .extracting(SedFault::kind, SedFault::timestamp)
        .containsExactly(tuple(UNDERFLOW, 23L));
  }

  @Test
  void anOutputUnderflowsExactlyWhenItsSlackIsNotPositive() {
    Sed sed = sed(AB.withLead(2));
    sed.advanceTo(87);

    Stream.of(on("a", 103), on("a", 104)).forEach(sed::submit);

    assertThat(faults)
        .singleElement()
        .extracting(SedFault::getMessage)
        .asString()
        .startsWith("underflow: 'a' = 1 at 103 came with a slack of -7");
    assertThat(sed.slack().distribution()).isEqualTo(Map.of(-7L, 1L, 1L, 1L));
  }

  @Test
  void aSequenceErrorNamesWhatBlocksTheLane() {
    Sed sed = sed(AB.withLanes(2));

    Stream.of(on("a", 900), on("a", 500), on("b", 100)).forEach(sed::submit);

    SedFault fault = faults.get(0);
    assertThat(List.of(fault.kind(), fault.channel(), fault.timestamp()))
        .containsExactly(SEQUENCE_ERROR, "b", 100L);
    assertThat(fault.blocker()).contains(on("a", 900));
    assertThat(fault).hasMessageContaining("'b' = 1 at 100 cannot follow 'a' = 1 at 900 in lane 0");
  }

  @Test
  void aFullLaneHoldsBackTheSubmitterUntilACreditReturns() {
    Sed sed = sed(AB.withDepth(2));
    Stream.of(on("a", 80), off("a", 160)).forEach(sed::submit);

    assertThat(sed.trySubmit(on("a", 240))).isFalse();
    assertThat(sed.slack().count()).isEqualTo(2);
    sed.submit(on("a", 240));

    assertThat(sed.now()).isEqualTo(80);
    assertThat(lanes).containsExactly(0, 0, 0);
  }

  @Test
  void spreadingMovesOnAtTheWatermarkEvenIfTheLaneHasDrainedSince() {
    Sed sed = sed(AB.withLanes(3).withSpreadingAt(2));

    LongStream.rangeClosed(1, 4).forEach(i -> sed.submit(on("a", 80 * i)));
    sed.runToEnd();
    sed.submit(on("a", 800));

    assertThat(lanes).containsExactly(0, 0, 1, 1, 2);
  }

  @Test
  void spreadingTriesOnlyTheNextLaneAsTheGatewareDoes() {
    SedConfig config = AB.withLanes(2).withSpreadingAt(2);
    List<Output> outputs = List.of(on("a", 900), on("a", 100), on("a", 200), on("a", 300));

    outputs.forEach(sed(config)::submit);
    assertThat(faults).extracting(SedFault::timestamp).containsExactly(300L);

    for (Arbiter lenient : List.of(Arbiter.neighbours(1), Arbiter.lowestFit())) {
      lanes.clear();
      outputs.forEach(sed(config.withArbiter(lenient))::submit);
      assertThat(lanes).containsExactly(0, 1, 1, 1);
    }
  }

  @Test
  void neighboursLooksBackFirstAndRoundTheEnds() {
    Sed sed = sed(AB.withArbiter(Arbiter.neighbours(2)).withLanes(5));

    LongStream.of(900, 800, 700, 600, 500, 750, 400).forEach(t -> sed.submit(on("a", t)));

    assertThat(lanes).containsExactly(0, 4, 3, 2, 1, 1);
    assertThat(faults.get(0).blocker()).as("the closest miss").contains(on("a", 600));
  }

  @Test
  void aUsersArbiterSeesTheCredits() {
    Sed sed =
        sed(
            AB.withLanes(2)
                .withArbiter((view, cycle) -> view.credits(0) >= view.credits(1) ? 0 : 1));

    LongStream.rangeClosed(1, 4).forEach(i -> sed.submit(on("a", 80 * i)));

    assertThat(lanes).containsExactly(0, 1, 0, 1);
  }

  @Test
  void aUsersArbiterMaySubtractFromAnUnusedLanesCycle() {
    Arbiter bestFit =
        (view, cycle) ->
            IntStream.range(0, view.count())
                .filter(lane -> view.fits(lane, cycle))
                .boxed()
                .min(Comparator.comparingLong(lane -> cycle - view.lastCycle(lane)))
                .orElse(0);

    Stream.of(on("a", 80), on("a", 160), on("a", 40)).forEach(sed(AB.withArbiter(bestFit))::submit);

    assertThat(lanes).containsExactly(0, 0, 1);
  }

  @Test
  void threeInOneCycleCollideIfAnyTwoDo() {
    Sed sed = sed(AB);

    Stream.of(on("a", 80), new Output("a", 80, 1, 1), on("b", 80), off("a", 80))
        .forEach(sed::submit);
    sed.runToEnd();

    assertThat(faults).extracting(SedFault::kind).containsExactly(COLLISION, COLLISION, COLLISION);
    assertThat(faults)
        .extracting(fault -> fault.blocker().orElseThrow().address())
        .containsExactly(1, 0, 1);
    assertThat(firedAt).hasSize(1);
  }

  @Test
  void aBusyChannelDropsOutputsAndThoseDoNotKeepItBusy() {
    Sed sed =
        sed(SedConfig.of(List.of(Channel.named("spi").withBusyTime(100), Channel.named("b"))));

    Stream.of(on("spi", 83), on("b", 90), on("spi", 120), on("spi", 183), on("spi", 282))
        .forEach(sed::submit);
    sed.runToEnd();

    assertThat(firedAt).containsExactly(83L, 90L, 183L);
    assertThat(faults)
        .extracting(
            SedFault::kind, SedFault::timestamp, fault -> fault.blocker().orElseThrow().timestamp())
        .containsExactly(tuple(BUSY, 120L, 83L), tuple(BUSY, 282L, 183L));
  }

  @Test
  void nothingIsReplacedByAnOutputThatABusyChannelDrops() {
    Sed sed = sed(SedConfig.of(List.of(Channel.named("a").withBusyTime(100))));

    Stream.of(on("a", 80), on("a", 88), off("a", 88)).forEach(sed::submit);
    sed.runToEnd();

    assertThat(faults).extracting(SedFault::kind).containsExactly(BUSY, BUSY);
  }

  @Test
  void aResetReportsWhatItFlushesAndStartsAgainAtLaneZero() {
    Sed sed = sed(AB.withDepth(1));
    Stream.of(on("a", 900), on("a", 500)).forEach(sed::submit);
    sed.advanceTo(100);

    sed.reset();
    sed.submit(on("a", 200));
    sed.runToEnd();

    assertThat(faults)
        .extracting(SedFault::kind, SedFault::timestamp)
        .containsExactly(tuple(FLUSHED, 500L), tuple(FLUSHED, 900L));
    assertThat(lanes).containsExactly(0, 1, 0);
    assertThat(firedAt).containsExactly(200L);
  }

  @Test
  void aListenerThatThrowsCostsNoOutputItsOutcome() {
    Sed sed =
        Sed.of(
            AB,
            fault -> {
              faults.add(fault);
              throw fault;
            });
    Stream.of(on("a", 80), on("a", 81), on("b", 160)).forEach(sed::submit);

    assertThat(catchThrowable(sed::runToEnd)).isSameAs(faults.get(0));
    assertThat(faults).hasSize(2);
    assertThat(sed.pending()).isZero();
  }

  @Test
  void aListenerCannotChangeItsDispatcher() {
    AtomicReference<Sed> sed = new AtomicReference<>();
    sed.set(Sed.of(AB, fault -> sed.get().reset()));

    assertThatIllegalStateException()
        .isThrownBy(() -> sed.get().submit(on("a", 0)))
        .withMessageContaining("listener");
    assertThat(sed.get().trySubmit(on("a", 8))).isTrue();
  }

  @Test
  void theLargestValuesDoNotOverflow() {
    Channel far = Channel.named("a").withCompensation(1 << 20).withBusyTime(Output.MAX_TIMESTAMP);
    SedConfig config = SedConfig.of(List.of(far));
    List<Output> outputs = List.of(on("a", 0), on("a", Output.MAX_TIMESTAMP));

    Recording run = Rehearsal.of(config, outputs).run(Jitter.steady(0), Output.MAX_TIMESTAMP);

    assertThat(run.firedOutputs()).isEqualTo(outputs);
    assertThat(run.slack().percentile(100)).isEqualTo(2 * Output.MAX_TIMESTAMP);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void placingAndFiringAllocateNothing(int which) {
    Arbiter arbiter =
        List.of(Arbiter.nextLane(), Arbiter.neighbours(2), Arbiter.lowestFit()).get(which);
    Output[] outputs =
        LongStream.range(0, 20_000)
            .mapToObj(i -> on("a", 800 + 64 * (i ^ 3)))
            .toArray(Output[]::new);
    Stream.of(outputs).forEach(Sed.of(AB.withArbiter(arbiter), faults::add)::submit);
    Sed sed = Sed.of(AB.withArbiter(arbiter), faults::add);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    long before = threads.getCurrentThreadAllocatedBytes();
    for (Output output : outputs) {
      sed.submit(output);
    }
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;

    assertThat(faults).isEmpty();
    assertThat(allocated).as("a compiler's own traces, at most").isLessThan(outputs.length / 4);
  }

  private Sed sed(SedConfig config) {
    return Sed.of(
        config,
        new SedListener() {
          @Override
          public void placed(Output output, int lane) {
            lanes.add(lane);
          }

          @Override
          public void fired(Output output, long time) {
            firedAt.add(time);
          }

          @Override
          public void dropped(SedFault fault) {
            faults.add(fault);
          }
        });
  }
}
