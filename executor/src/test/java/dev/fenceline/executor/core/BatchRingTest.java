package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.junit.jupiter.api.Test;

class BatchRingTest {

  @Test
  void itIsEmptyExactlyWhileItHasNoBatch() {
    SteppedExecutor<String> rig = SteppedExecutor.ofLabels(1);
    rig.executor.newQueue("q").enqueue("command");
    rig.dispatch();
    Batch<String> batch = rig.hardware(0).batches.element();
    BatchRing<String> ring = new BatchRing<>();
    assertThat(ring.isEmpty()).isTrue();

    assertThat(ring.offer(batch)).isTrue();
    assertThat(ring.isEmpty()).isFalse();
    assertThat(ring.peek()).isSameAs(batch);

    ring.remove();
    assertThat(ring.isEmpty()).isTrue();
  }
}
