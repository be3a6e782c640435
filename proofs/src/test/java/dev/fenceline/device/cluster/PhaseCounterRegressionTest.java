package dev.fenceline.device.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.proofs.ChildJvm;
import dev.fenceline.proofs.ClusterTwins;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same hold, on the shipped barrier and on a twin with the order that Triton's once had. */
class PhaseCounterRegressionTest {
  @TempDir Path folder;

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

  @Test
  void underTheOldOrderTheGenerationsSplitAndAllDeadlock() throws Exception {
    ChildJvm.Result result =
        ClusterTwins.OLD_ORDER.compileInto(folder).run(HeldRound.class, "2", "2");

    assertThat(result.passed()).as(result.output()).isTrue();
    assertThat(result.output())
        .containsSubsequence(
            "held 2 in",
            "passed 0 of",
            "step 6 (wait at the local barrier again), counter 0: member 0 of group 0; member 0 of",
            "step 4 (wait for the slot), counter 1: member 1 of group 0; member 1 of group 1");
    assertThat(ProcessHandle.current().children())
        .noneMatch(child -> child.info().commandLine().orElse("").contains("HeldRound"));
  }
}
