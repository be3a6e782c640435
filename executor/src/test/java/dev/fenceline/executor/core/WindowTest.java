package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WindowTest {
  private static final long NOW = 5_000_000_000L;

  private final Window window =
      new Window(
          ExecutorInternals.stateOf(SteppedExecutor.ofLabels(1).executor.newQueue("q")).settings);

  @BeforeEach
  void timeCommandsOfOneMicrosecond() {
    window.spend(100);
    window.refund(100, 100_000, NOW);
  }

  @Test
  void aGrantIsASixteenthOfTheWindow() {
    assertThat(window.grantSize()).isEqualTo(100 / 16);
  }

  @Test
  void theWindowOutlastsAPauseOfOneMillisecond() {
    assertThat(window.nextBatchSize(NOW + 1_000_000, false)).isEqualTo(50);
    assertThat(window.nextBatchSize(NOW + 1_000_001, false)).isOne();
  }

  @Test
  void aloneOnADriverItOutlastsAHundred() {
    assertThat(window.nextBatchSize(NOW + 100_000_000, true)).isEqualTo(32);
    assertThat(window.nextBatchSize(NOW + 100_000_001, true)).isOne();
  }

  @Test
  void itShrinksAtOnceToWhatFits() {
    window.spend(10);
    window.refund(10, 50_000, NOW + 1);

    assertThat(window.nextBatchSize(NOW + 1, false)).isEqualTo(10);
  }
}
