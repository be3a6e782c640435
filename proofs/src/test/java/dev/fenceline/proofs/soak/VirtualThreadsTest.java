package dev.fenceline.proofs.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fenceline.proofs.ChildJvm;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Ten thousand virtual threads on two carriers. It needs a JDK that has them. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class VirtualThreadsTest {
  @TempDir Path folder;

  @Test
  void tenThousandProducersAndWaitersFinishWithoutPinningOrSpinning() throws Exception {
    assumeTrue(Runtime.version().feature() >= 25, "needs JDK 25");

    ChildJvm.Result result =
        new ChildJvm(folder)
            .withOptions(
                "-Djdk.virtualThreadScheduler.parallelism=2",
                "-Djdk.virtualThreadScheduler.maxPoolSize=2")
            .run(ManyVirtualThreads.class);

    assertThat(result.output().lines()).containsExactly("ran 50000, pinned 0, spun 0");
    assertThat(result.passed()).isTrue();
  }
}
