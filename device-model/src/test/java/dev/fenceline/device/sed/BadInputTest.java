package dev.fenceline.device.sed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BadInputTest {
  private static final SedConfig A = SedConfig.of("a");
  private static final long MAX = Output.MAX_TIMESTAMP;

  static List<Arguments> refusals() {
    Rehearsal empty = Rehearsal.of(A, List.of());
    return List.of(
        refusal("lanes cannot be 0: use 1 to 1024", () -> A.withLanes(0)),
        refusal("lanes cannot be 1025", () -> A.withLanes(1025)),
        refusal("depth of 8 lanes cannot be 0", () -> A.withDepth(0)),
        refusal(
            "depth of 1024 lanes cannot be 8192: use 1 to 4096",
            () -> A.withDepth(8192).withLanes(1024)),
        refusal("watermark of lanes 4 deep cannot be 5", () -> A.withSpreadingAt(5).withDepth(4)),
        refusal("lead cannot be -1", () -> A.withLead(-1)),
        refusal("warning cannot be -1", () -> A.withSlackWarning(-1)),
        refusal("channel 'a' is given twice", () -> SedConfig.of("a", "a")),
        refusal("channels cannot be 0", () -> SedConfig.of(List.of())),
        refusal("name '' cannot be 0", () -> Channel.named("")),
        refusal("cannot be 201", () -> Channel.named("x".repeat(201))),
        refusal(
            "'a' cannot be -2147483648",
            () -> Channel.named("a").withCompensation(Integer.MIN_VALUE)),
        refusal("busy time of channel 'a' cannot be -1", () -> Channel.named("a").withBusyTime(-1)),
        refusal("radius cannot be 0", () -> Arbiter.neighbours(0)),
        refusal("timestamp cannot be -1", () -> Output.on("a", -1)),
        refusal("timestamp cannot be " + (MAX + 1), () -> Output.on("a", MAX + 1)),
        refusal("address cannot be -1", () -> new Output("a", 0, -1, 0)),
        refusal(
            "no channel 'b\\u000a': add it to the SedConfig, or use one of 'a'",
            () -> sed().submit(Output.on("b\n", 8))),
        refusal("no channel 'b'", () -> Sequence.of(A).pulse("b", 8)),
        refusal("no channel 'b'", () -> Analysis.of(A, List.of(Output.on("b", 8)))),
        refusal("no channel 'b'", () -> Rehearsal.of(A, List.of(Output.on("b", 8)))),
        refusal("timestamp cannot be -8", () -> Sequence.of(A).at(-8)),
        refusal("delay from timestamp 5 cannot be -6", () -> Sequence.of(A).at(5).delay(-6)),
        refusal("cannot be " + Long.MAX_VALUE, () -> Sequence.of(A).at(5).delay(Long.MAX_VALUE)),
        refusal("pulse from timestamp 0 cannot be -1", () -> Sequence.of(A).pulse("a", -1)),
        refusal("advance to cannot be -1", () -> sed().advanceTo(-1)),
        refusal("advance by cannot be " + Long.MAX_VALUE, () -> sed().advanceBy(Long.MAX_VALUE)),
        refusal("percentile cannot be 101.0", () -> sed().slack().percentile(101)),
        refusal("rate cannot be 0.0", () -> SedDevice.realTime(A, 0)),
        refusal("rate cannot be NaN", () -> SedDevice.realTime(A, Double.NaN)),
        refusal("cannot be -1", () -> Jitter.steady(-1)),
        refusal("stall cannot be 2.0", () -> Jitter.steady(1).withStalls(2, 1)),
        refusal("starting slack cannot be -1", () -> empty.run(Jitter.steady(1), -1)),
        refusal("trials cannot be 0", () -> empty.slackNeeded(Jitter.steady(1), 0, 0.5)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusals")
  void aBadValueIsNamed(String message, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  @Test
  void anArbiterThatChoosesNoLaneChangesNothing() {
    Sed sed = Sed.of(A.withArbiter((lanes, cycle) -> (int) cycle), fault -> {});

    assertThatIllegalStateException()
        .isThrownBy(() -> sed.submit(Output.on("a", 64)))
        .withMessage("the arbiter chose lane 8: return 0 to 7");
    sed.submit(Output.on("a", 56));

    assertThat(sed.pending()).isEqualTo(1);
    assertThat(sed.slack().count()).isEqualTo(1);
  }

  private static Sed sed() {
    return Sed.of(A, fault -> {});
  }

  private static Arguments refusal(String message, ThrowingCallable call) {
    return arguments(message, call);
  }
}
