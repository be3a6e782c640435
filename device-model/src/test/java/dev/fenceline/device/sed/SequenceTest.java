package dev.fenceline.device.sed;

import static dev.fenceline.device.sed.Output.off;
import static dev.fenceline.device.sed.Output.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class SequenceTest {
  private final Sequence s = new Sequence(SedConfig.of("a", "b")).at(100);

  @Test
  void onlyPulsesAndDelaysMoveTheCursor() {
    s.on("a").write("b", 2, 7).delay(10).off("a").pulse("b", 20).delay(-5);

    assertThat(s.outputs())
        .containsExactly(
            on("a", 100), new Output("b", 100, 2, 7), off("a", 110), on("b", 110), off("b", 130));
    assertThat(s.cursor()).isEqualTo(125);
  }

  @Test
  void aParallelBlockStartsEachCallTogetherAndEndsWithTheLongest() {
    s.parallel(() -> s.pulse("a", 30).delay(50).pulse("b", 10));

    assertThat(s.outputs())
        .containsExactly(on("a", 100), off("a", 130), on("b", 100), off("b", 110));
    assertThat(s.cursor()).isEqualTo(150);
  }

  @Test
  void blocksNest() {
    Runnable both = () -> s.on("a").pulse("b", 40);
    s.parallel(
        () ->
            s.sequential(() -> s.delay(10).parallel(both).off("a"))
                .sequential(() -> s.at(8).on("b")));

    assertThat(s.outputs())
        .containsExactly(on("a", 110), on("b", 110), off("b", 150), off("a", 150), on("b", 8));
    assertThat(s.cursor()).isEqualTo(150);
  }

  @Test
  void aSequentialBlockMayEndBeforeItBegan() {
    assertThat(s.sequential(() -> s.delay(-30)).cursor()).isEqualTo(70);
  }

  @Test
  void aCallThatThrowsLeavesTheSequenceAsItWas() {
    s.on("a");

    assertThatIllegalStateException()
        .isThrownBy(() -> s.parallel(() -> s.pulse("a", 30).at(500)))
        .withMessageContaining("at(500)");
    assertThatIllegalArgumentException().isThrownBy(() -> s.pulse("a", Output.MAX_TIMESTAMP));

    assertThat(s.delay(1).off("a").outputs()).containsExactly(on("a", 100), off("a", 101));
  }
}
