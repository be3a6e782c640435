package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchBufferTest {
  private final BatchBuffer<String> buffer = new BatchBuffer<>();

  @Test
  void itRefusesANullAndACollectionWhoseSizeHasChanged() {
    assertThat(buffer.tryFillFrom(Arrays.asList("a", null), 2)).isFalse();
    assertThat(buffer.tryFillFrom(List.of("a"), 2)).isFalse();
    assertThat(buffer.tryFillFrom(Collections.nCopies(9, "a"), 2)).isFalse();
  }

  @Test
  void itTakesBatchesOfAnySizeInTurn() {
    for (int count : List.of(1, 2, 9, 3)) {
      List<String> batch = Collections.nCopies(count, "of " + count);
      assertThat(buffer.tryFillFrom(batch, count)).isTrue();
      assertThat(buffer).isEqualTo(batch);
      buffer.clear();
    }
  }
}
