package dev.fenceline.device.sed;

import static dev.fenceline.device.sed.Output.off;
import static dev.fenceline.device.sed.Output.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AnalysisTest {
  private final Analysis longPulse = Analysis.of(Programs.TTL, Programs.longPulse());

  @Test
  void nextLaneDropsFourRisingEdgesOfLongPulseBehindTheLongPulsesEnd() {
    List<SedFault> drops = longPulse.drops(Arbiter.nextLane());

    assertThat(drops)
        .extracting(SedFault::output)
        .containsExactly(
            on("ttl5", 195_000), on("ttl5", 205_000), on("ttl5", 215_000), on("ttl5", 225_000));
    assertThat(drops).allMatch(fault -> fault.blocker().equals(Optional.of(off("ttl4", 225_000))));
    assertThat(longPulse.lanesNeeded(Arbiter.nextLane())).hasValue(12);
  }

  @Test
  void longPulseNeedsThreeLanesWithABetterArbiter() {
    assertThat(longPulse.fewestLanes()).isEqualTo(3);
    assertThat(longPulse.forcingOutputs())
        .containsExactly(off("ttl4", 225_000), off("ttl6", 225_000), on("ttl5", 225_000));
    for (Arbiter arbiter : List.of(Arbiter.neighbours(1), Arbiter.lowestFit())) {
      assertThat(longPulse.drops(arbiter)).isEmpty();
      assertThat(longPulse.lanesNeeded(arbiter)).hasValue(3);
    }
  }

  @Test
  void theReportCoversEachArbiterOnce() {
    assertThat(longPulse.toString().lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("82 outputs need at least 3 lanes"),
            line -> assertThat(line).contains("'ttl4' = 0 at 225000"),
            line ->
                assertThat(line).startsWith("on 8 lanes, next lane drops 4: 'ttl5' = 1 at 195000"),
            line -> assertThat(line).isEqualTo("on 8 lanes, neighbours within 1 drops none"),
            line -> assertThat(line).isEqualTo("on 8 lanes, lowest fit drops none"));
  }

  @Test
  void anEmptySequenceNeedsNothingAndOneAtTimeZeroIsNotLate() {
    assertThat(Analysis.of(Programs.TTL, List.of()).fewestLanes()).isZero();
    assertThat(Analysis.of(Programs.TTL, List.of(on("ttl4", 0))).drops(Arbiter.nextLane()))
        .isEmpty();
  }

  /** A quadratic search would take hours over these, and so meet the timeout. */
  @Test
  void aMillionOutputsMayNeedAMillionLanes() {
    List<Output> backwards =
        LongStream.range(0, 1_000_000).mapToObj(i -> on("ttl4", 8_000_000 - 8 * i)).toList();

    Analysis analysis = Analysis.of(Programs.TTL, backwards);

    assertThat(analysis.fewestLanes()).isEqualTo(1_000_000);
    assertThat(analysis.drops(Arbiter.lowestFit()).size()).isEqualTo(999_992);
    assertThat(analysis.lanesNeeded(Arbiter.lowestFit())).isEmpty();
  }
}
