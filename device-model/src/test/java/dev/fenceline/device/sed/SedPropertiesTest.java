package dev.fenceline.device.sed;

import static dev.fenceline.device.sed.SedFault.Kind.SEQUENCE_ERROR;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Seeded random programs. A failure names its seed. */
class SedPropertiesTest {
  private static final int SEEDS = 500;
  private static final List<Arbiter> ARBITERS =
      List.of(
          Arbiter.nextLane(), Arbiter.neighbours(1), Arbiter.neighbours(3), Arbiter.lowestFit());

  @Test
  void everyOutputHasExactlyOneOutcomeAndLanesStrictlyIncreaseWithinTheirDepth() {
    Set<String> seen = new TreeSet<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      SedConfig config = randomConfig(random);
      Witness witness = new Witness(config, "seed " + seed);
      Sed sed = Sed.of(config, witness);
      List<Output> outputs = Programs.random(random, 200);
      for (Output output : outputs) {
        sed.advanceBy(random.nextInt(20) == 0 ? random.nextInt(250) : 0);
        sed.submit(output);
        if (random.nextInt(100) == 0) {
          sed.reset();
          Arrays.fill(witness.lastCycles, 0);
        }
      }
      sed.runToEnd();

      assertThat(witness.outcomes.keySet()).as("seed " + seed).isEqualTo(Set.copyOf(outputs));
      seen.addAll(witness.outcomes.values());
    }
    assertThat(seen)
        .containsExactly(
            "BUSY", "COLLISION", "FLUSHED", "SEQUENCE_ERROR", "UNDERFLOW", "fired", "replaced");
  }

  @Test
  void lowestFitFailsOnlyWhenTheBoundSaysThatItMustAndNoArbiterBeatsTheBound() {
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Output> outputs = Programs.random(new SplittableRandom(seed), 1 + seed % 80);
      Analysis analysis = Analysis.of(Programs.TTL, outputs);
      int bound = longestNonIncreasingByBruteForce(outputs);

      assertThat(analysis.fewestLanes()).as("seed " + seed).isEqualTo(bound);
      assertThat(outputs).containsSubsequence(analysis.forcingOutputs());
      assertThat(longestNonIncreasingByBruteForce(analysis.forcingOutputs())).isEqualTo(bound);
      assertThat(sequenceErrors(Programs.TTL.withLanes(bound), Arbiter.lowestFit(), outputs))
          .isEmpty();
      for (Arbiter arbiter : bound > 1 ? ARBITERS : List.<Arbiter>of()) {
        assertThat(sequenceErrors(Programs.TTL.withLanes(bound - 1), arbiter, outputs))
            .isNotEmpty();
      }
    }
  }

  @Test
  void theAnalysisFindsTheSequenceErrorsOfARunAndBisectionTheLaneOfAScan() {
    Arbiter scan =
        (lanes, cycle) ->
            IntStream.range(0, lanes.count())
                .filter(lane -> lanes.fits(lane, cycle))
                .findFirst()
                .orElse(lanes.count() - 1);
    for (int seed = 0; seed < SEEDS; seed++) {
      SedConfig config = Programs.TTL.withLanes(1 + seed % 13);
      List<Output> outputs = Programs.random(new SplittableRandom(seed), 100);
      Arbiter arbiter = ARBITERS.get(seed % ARBITERS.size());

      assertThat(
              Analysis.of(config, outputs).drops(arbiter).stream()
                  .map(SedFault::getMessage)
                  .toList())
          .as("seed " + seed)
          .isEqualTo(sequenceErrors(config, arbiter, outputs));
      assertThat(sequenceErrors(config, Arbiter.lowestFit(), outputs))
          .isEqualTo(sequenceErrors(config, scan, outputs));
    }
  }

  private static List<String> sequenceErrors(
      SedConfig config, Arbiter arbiter, List<Output> outputs) {
    return Rehearsal.of(config.withArbiter(arbiter), outputs).run().faults().stream()
        .filter(fault -> fault.kind() == SEQUENCE_ERROR)
        .map(SedFault::getMessage)
        .toList();
  }

  private static int longestNonIncreasingByBruteForce(List<Output> outputs) {
    int[] endingAt = new int[outputs.size()];
    for (int i = 0; i < outputs.size(); i++) {
      endingAt[i] = 1;
      for (int j = 0; j < i; j++) {
        if (outputs.get(j).timestamp() / 8 >= outputs.get(i).timestamp() / 8) {
          endingAt[i] = Math.max(endingAt[i], endingAt[j] + 1);
        }
      }
    }
    return IntStream.of(endingAt).max().orElse(0);
  }

  private static SedConfig randomConfig(SplittableRandom random) {
    int depth = random.nextInt(1, 20);
    return SedConfig.of(
            List.of(
                Channel.named("ttl4").withCompensation(random.nextInt(-5, 6)),
                Channel.named("ttl5").withBusyTime(random.nextInt(40)),
                Channel.named("ttl6").withReplacement(false)))
        .withLanes(random.nextInt(1, 10))
        .withDepth(depth)
        .withSpreadingAt(random.nextBoolean() ? 0 : random.nextInt(1, depth + 1))
        .withLead(random.nextInt(3))
        .withArbiter(ARBITERS.get(random.nextInt(ARBITERS.size())));
  }

  /** Keeps its own account of the lanes. */
  private static final class Witness implements SedListener {
    final Map<Output, String> outcomes = new HashMap<>();
    final long[] lastCycles;
    private final Map<Output, Integer> inLanes = new HashMap<>();
    private final SedConfig config;
    private final String seed;
    private long lastFired;

    Witness(SedConfig config, String seed) {
      this.config = config;
      this.seed = seed;
      this.lastCycles = new long[config.lanes()];
    }

    @Override
    public void placed(Output output, int lane) {
      assertThat(config.timeOf(output) / 8).as(seed).isGreaterThan(lastCycles[lane]);
      lastCycles[lane] = config.timeOf(output) / 8;
      inLanes.put(output, lane);
      assertThat(Collections.frequency(inLanes.values(), lane))
          .as(seed)
          .isLessThanOrEqualTo(config.depth());
    }

    @Override
    public void fired(Output output, long time) {
      assertThat(time / 8).as(seed).isGreaterThanOrEqualTo(lastFired);
      lastFired = time / 8;
      end(output, "fired");
    }

    @Override
    public void replaced(Output output, Output replacement) {
      assertThat(replacement.data()).as(seed).isGreaterThan(output.data());
      end(output, "replaced");
    }

    @Override
    public void dropped(SedFault fault) {
      end(fault.output(), fault.kind().name());
    }

    private void end(Output output, String outcome) {
      inLanes.remove(output);
      assertThat(outcomes.put(output, outcome)).as(seed).isNull();
    }
  }
}
