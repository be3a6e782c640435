package dev.fenceline.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.proofs.ChildJvm;
import dev.fenceline.proofs.Edit;
import dev.fenceline.proofs.Twin;
import dev.fenceline.proofs.Twins;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The build must fail when a jcstress test does, or does not run. None of this depends on luck. */
@Tag("slow")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class StressRunTest {
  @TempDir Path folder;

  @Test
  void aForbiddenOutcomeFailsTheRun() throws Exception {
    assertFails(
        Twins.FAILURE_SWALLOWED.compileInto(folder), "2", "Observed forbidden state: RETURNED");
  }

  @Test
  void anErrorFailsTheRun() throws Exception {
    Twin throwing =
        new Twin(
            "every enqueue throws",
            new Edit("SoleProducer", "requireNonNull($command,", "requireNonNull(null,"));

    assertFails(throwing.compileInto(folder), "2", "command is null");
  }

  @Test
  void aTestThatCannotBeScheduledFailsTheRun() throws Exception {
    assertFails(new ChildJvm(folder), "1", "did not run");
  }

  private static void assertFails(ChildJvm jvm, String cores, String reason) throws Exception {
    ChildJvm.Result result =
        jvm.run(
            StressRun.class,
            "-m",
            "sanity",
            "-sc",
            "false",
            "-jvmArgs",
            "-Xint",
            "-c",
            cores,
            "-t",
            "FailureAgainstSynchronize");

    assertThat(result.passed()).as(result.output()).isFalse();
    assertThat(result.output()).contains(reason);
  }
}
