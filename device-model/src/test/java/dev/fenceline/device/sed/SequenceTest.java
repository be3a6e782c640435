package dev.fenceline.device.sed;

import static dev.fenceline.device.sed.Output.off;
import static dev.fenceline.device.sed.Output.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class SequenceTest {
  private final Sequence s = Sequence.of(SedConfig.of("a", "b")).at(100);

  @Test
  void onlyPulsesAndDelaysMoveTheCursor() {
    s.on("a").write("b", 2, 7).delay(10).off("a").pulse("b", 20).delay(-5);

    assertThat(s.outputs())
        .containsExactly(
            on("a", 100), new Output("b", 100, 2, 7), off("a", 110), on("b", 110), off("b", 130));
    assertThat(s.cursor()).isEqualTo(125);
  }

  @Test
  void parallelBlocksStartTogetherAndEndWithTheLongest() {
    s.parallel(() -> s.on("a").delay(30).off("a"), () -> s.delay(50), () -> s.pulse("b", 10));

    assertThat(s.outputs())
        .containsExactly(on("a", 100), off("a", 130), on("b", 100), off("b", 110));
    assertThat(s.cursor()).isEqualTo(150);
  }

  @Test
  void blocksNest() {
    Runnable both = () -> s.parallel(() -> s.on("a"), () -> s.pulse("b", 40));
    s.parallel(
        () -> s.sequential(() -> s.delay(10), both, () -> s.off("a")), () -> s.at(8).on("b"));

    assertThat(s.outputs())
        .containsExactly(on("a", 110), on("b", 110), off("b", 150), off("a", 150), on("b", 8));
    assertThat(s.cursor()).isEqualTo(150);
  }

  @Test
  void onlyASequentialBlockMayEndBeforeItBegan() {
    Runnable back = () -> s.delay(-30);

    assertThat(s.parallel(List.of(back)).cursor()).isEqualTo(100);
    assertThat(s.repeat(2, back).cursor()).isEqualTo(40);
  }

  @Test
  void aCallThatThrowsLeavesTheSequenceAsItWas() {
    s.on("a");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> s.parallel(() -> s.pulse("a", 30), () -> s.delay(5).on("c")));
    assertThatIllegalArgumentException().isThrownBy(() -> s.pulse("a", Output.MAX_TIMESTAMP));

    assertThat(s.delay(1).off("a").outputs()).containsExactly(on("a", 100), off("a", 101));
  }
}
