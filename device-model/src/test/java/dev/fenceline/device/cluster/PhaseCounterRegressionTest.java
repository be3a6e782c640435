package dev.fenceline.device.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Forces the race that Triton's barrier once lost. {@code OldBarrierOrderTest} is its control. */
class PhaseCounterRegressionTest {

  @ParameterizedTest
  @CsvSource({"2, 2", "2, 4", "4, 2"})
  void theLeadersWaitForMembersThatHaveNotLoaded(int groups, int members) throws Exception {
    assertThat(HeldRound.report(groups, members))
        .containsSubsequence(
            "held " + groups * (members - 1) + " in",
            "round 0, step 2 (wait at the local barrier), counter 0: member 0 of group 0",
            "passed " + groups * members + " of",
            "before round 1, counter 1: member 0 of group 0; member 1 of group 0")
        .doesNotContain("step 4", "step 6");
  }
}
