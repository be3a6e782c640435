package dev.fenceline.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.cluster.HeldRound;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The hold that the shipped cluster barrier survives, on a twin with the order that Triton's once
 * had.
 */
class OldBarrierOrderTest {
  @TempDir Path folder;

  @Test
  void underTheOldOrderTheGenerationsSplitAndAllDeadlock() throws Exception {
    ChildJvm.Result result =
        Twins.OLD_BARRIER_ORDER.compileInto(folder).run(HeldRound.class, "2", "2");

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
