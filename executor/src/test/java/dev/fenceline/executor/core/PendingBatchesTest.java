package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.junit.jupiter.api.Test;

class PendingBatchesTest {

  @Test
  void aBatchThatEndsBehindAnOpenOneIsCountedAndLetsGoOfItsCommand() {
    QueueControl<String> queue =
        ExecutorInternals.stateOf(SteppedExecutor.ofLabels(1).executor.newQueue("q")).control();
    PendingBatches batches = new PendingBatches(/* timed= */ false);
    PendingBatches.Item slow = batches.addRunning(queue, "slow", Thread.currentThread());
    PendingBatches.Item quick = batches.addRunning(queue, "quick", Thread.currentThread());
    assertThat(batches.open()).containsExactly(slow, quick);

    quick.onCompleted();

    assertThat(batches.open()).containsExactly(slow);
    assertThat(batches.completions()).isEqualTo(1);
    assertThat(quick.taken()).isNull();
  }
}
