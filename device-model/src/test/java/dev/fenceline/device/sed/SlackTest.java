package dev.fenceline.device.sed;

import static dev.fenceline.device.sed.Output.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SlackTest {
  private static final SedConfig A = SedConfig.of("a");

  /** On average a submission takes about 890, so the submitter only just keeps up with 900. */
  private static final Jitter JITTER = Jitter.steady(600).withStalls(0.02, 5_000).withSeed(9);

  @Test
  void slackHasAMinimumADistributionAndWarnings() {
    List<Long> warned = new ArrayList<>();
    Sed sed =
        Sed.of(
            A.withSlackWarning(24),
            new SedListener() {
              @Override
              public void slackLow(Output output, long slack) {
                warned.add(slack);
              }

              @Override
              public void dropped(SedFault fault) {}
            });
    sed.advanceTo(8_000);

    sed.submit(on("a", 1_000));
    LongStream.rangeClosed(1, 99).forEach(i -> sed.submit(on("a", 8_000 + 8 * i)));

    Slack slack = sed.slack();
    assertThat(slack.count()).isEqualTo(100);
    assertThat(slack.min()).isEqualTo(-7_000);
    assertThat(slack.tightest()).contains(on("a", 1_000));
    assertThat(Stream.of(2, 50, 100).map(slack::percentile)).containsExactly(8L, 392L, 792L);
    assertThat(slack.warningCount()).isEqualTo(3);
    assertThat(warned).containsExactly(-7_000L, 8L, 16L);
  }

  @Test
  void aPercentileThatIsAWholeRankIsThatRank() {
    Sed sed = Sed.of(A.withDepth(3_000), fault -> {});

    LongStream.rangeClosed(1, 3_000)
        .forEach(i -> sed.submit(on("a", 8 * i + (i > 33 ? 1_000_000 : 0))));

    assertThat(sed.slack().percentile(1.1)).isEqualTo(264);
  }

  @Test
  void spreadingCanDropWhatOrderAloneWouldNotAndTheReportSaysSo() {
    SedConfig config = SedConfig.of("a", "b").withSpreadingAt(128);
    Sequence s = Sequence.of(config);
    s.parallel(
        () -> s.pulse("b", 10_000_000),
        () -> s.repeat(1_000, () -> s.pulse("a", 1_000).delay(1_000)));

    assertThat(Analysis.of(config, s.outputs()).toString())
        .containsSubsequence("next lane drops none", "without spreading");
    assertThat(Rehearsal.of(config, s.outputs()).run().faults()).hasSize(1_104);
  }

  @Test
  void aSubmitterThatIsTooSlowNeedsTheWholeShortfallAtTheStart() {
    assertThat(Rehearsal.of(A, train(100, 80)).slackNeeded(Jitter.steady(100)))
        .hasValue(100 + 99 * 20 + 1);
  }

  @Test
  void slackWandersIntoUnderflowThoughTheSubmitterIsFastEnoughOnAverage() {
    Rehearsal rehearsal = Rehearsal.of(A.withDepth(4096), train(2_000, 1_000));

    Recording run = rehearsal.run(JITTER, 10_000);

    int firstLate =
        run.slacks()
            .indexOf(run.slacks().stream().filter(slack -> slack <= 0).findFirst().orElseThrow());
    assertThat(firstLate).isGreaterThan(10);
    assertThat(run.slacks().get(1_999)).as("it gains slack in the long run").isGreaterThan(10_000);
    assertThat(run.faults()).extracting(SedFault::kind).containsOnly(SedFault.Kind.UNDERFLOW);
    assertThat(rehearsal.run(JITTER, 10_000).slacks()).isEqualTo(run.slacks());
    assertThat(rehearsal.run(JITTER.withSeed(8), 10_000).slacks()).isNotEqualTo(run.slacks());
  }

  @Test
  void theSlackNeededIsEnoughAndOneLessIsNot() {
    Rehearsal rehearsal = Rehearsal.of(A.withLead(12), train(500, 1_000));
    int feasible = 0;
    for (int seed = 0; seed < 100; seed++) {
      Jitter jitter = JITTER.withSeed(seed);
      OptionalLong needed = rehearsal.slackNeeded(jitter);
      if (needed.isPresent()) {
        feasible++;
        assertThat(rehearsal.run(jitter, needed.getAsLong()).faults()).isEmpty();
      }
      assertThat(rehearsal.run(jitter, needed.orElse(1L << 40) - 1).faults()).isNotEmpty();
    }
    assertThat(feasible).as("both answers were met").isBetween(50, 99);
  }

  @Test
  void fullLanesCapTheSlackAndSpreadingLiftsTheCap() {
    List<Output> outputs = train(1_000, 80);
    Jitter slow = Jitter.steady(100);

    assertThat(Rehearsal.of(A, outputs).slackNeeded(slow)).isEmpty();
    assertThat(Rehearsal.of(A.withSpreadingAt(128), outputs).slackNeeded(slow)).hasValue(20_081);
  }

  @Test
  void theSlackForAShareOfRunsCoversThatShare() {
    Rehearsal rehearsal = Rehearsal.of(A.withDepth(512), train(500, 1_000));

    long needed = rehearsal.slackNeeded(JITTER.withSeed(0), 100, 0.9).orElseThrow();

    assertThat(
            IntStream.range(0, 100)
                .filter(seed -> rehearsal.run(JITTER.withSeed(seed), needed).faults().isEmpty()))
        .hasSize(90);
  }

  @Test
  void stallsHaveTheStatedTail() {
    LongSupplier costs = Jitter.steady(0).withStalls(1, 1_000).costs();

    long[] stalls = LongStream.generate(costs).limit(1_000_000).toArray();

    assertThat(LongStream.of(stalls).min()).hasValue(1_000);
    assertThat(LongStream.of(stalls).filter(stall -> stall >= 10_000).count())
        .isBetween(30_500L, 32_500L);
    assertThat(LongStream.of(stalls).filter(stall -> stall >= 100_000).count())
        .isBetween(900L, 1_100L);
  }

  private static List<Output> train(int count, long period) {
    return LongStream.range(0, count).mapToObj(i -> on("a", i * period)).toList();
  }
}
