package dev.fenceline.examples.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class StagesTest {
  @Test
  void aCancelledJobNeverFiresAndALateOneFiresOnItsRetry() throws InterruptedException {
    Stages.Account account = Stages.run();

    assertThat(account.log())
        .as("the log, in the order of submission")
        .containsExactly(
            new Entry("cool", 1, Outcome.FIRED, List.of(1_000L, 1_400L)),
            new Entry("pump", 1, Outcome.CANCELLED, List.of()),
            new Entry("probe", 1, Outcome.TOO_LATE, List.of()),
            new Entry("image", 1, Outcome.FIRED, List.of(4_000L, 4_400L)),
            new Entry("probe", 2, Outcome.FIRED, List.of(5_200L, 5_600L)));
    assertThat(account.edges())
        .as("all that fired: nothing of the pump, and no stray edge of the first probe")
        .containsExactly(
            "cool@1000", "cool@1400", "image@4000", "image@4400", "probe@5200", "probe@5600");
  }
}
