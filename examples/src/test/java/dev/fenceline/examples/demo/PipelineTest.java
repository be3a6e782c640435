package dev.fenceline.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.Trace;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PipelineTest {
  @Test
  void everyBlockComesBackVerified() throws Exception {
    List<String> progress = new ArrayList<>();
    Pipeline.Totals totals = Pipeline.run(20, Trace.withCapacity(10_000), progress::add);
    assertThat(totals.blocks()).isEqualTo(40);
    assertThat(totals.packedBytes()).isBetween(1L, totals.rawBytes() / 2);
    assertThat(progress).endsWith("40 of 40 blocks");
  }

  @Test
  void aBlockThatSkipsAStageFailsVerification() {
    Block block = new Block(1);
    block.generate();
    block.compress();
    assertThatIllegalStateException().isThrownBy(block::verify);
  }
}
