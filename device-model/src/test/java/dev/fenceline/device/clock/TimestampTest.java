package dev.fenceline.device.clock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimestampTest {
  private static final Duration MICROSECOND = Duration.ofNanos(1000);

  private final ClockDomain left = ClockDomain.of("left", MICROSECOND, 50);
  private final ClockDomain right = ClockDomain.of("right", MICROSECOND, 50);

  @Test
  void readingsOfOneClockSubtract() {
    assertThat(left.at(9000).minus(left.at(2000))).isEqualTo(Duration.ofNanos(7000));
    assertThat(left.at(2000))
        .isLessThan(left.at(9000))
        .isEqualTo(left.at(2000))
        .isNotEqualTo(right.at(2000));
    assertThat(left.at(2000).resolution()).isEqualTo(MICROSECOND);
    assertThat(left.at(2000).nanosOn(left)).isEqualTo(2000);
  }

  @Test
  void everyWayToMixTwoClocksThrowsAndPointsToCorrelation() {
    Timestamp foreign = right.at(1);
    for (ThrowingCallable mix :
        List.<ThrowingCallable>of(
            () -> left.at(2).minus(foreign),
            () -> assertThat(left.at(2).compareTo(foreign)).isZero(),
            () -> foreign.nanosOn(left),
            () -> Correlation.of(left).add(0, foreign, 1),
            () -> new Exchange(foreign, foreign, foreign, left.at(2)))) {
      assertThatIllegalArgumentException()
          .isThrownBy(mix)
          .withMessageContainingAll("'left'", "'right'", "Correlation");
    }
  }

  @Test
  void aNamesakeIsAnotherClock() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> left.at(2).minus(ClockDomain.of("left", MICROSECOND, 50).at(1)))
        .withMessageContaining("this other clock 'left'");
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 1, 1000999",
    "-3000, 0, 1000, 997000",
    "6000, 100, 1, 1007099",
    "-2000000, -100, 1000, -1000000"
  })
  void aModelClockAddsItsOffsetAndDriftAndRoundsDown(
      long offset, double ppm, long tick, long reading) {
    ModelClock clock =
        ModelClock.exact()
            .withOffset(Duration.ofNanos(offset))
            .withDriftPpm(ppm)
            .withTick(Duration.ofNanos(tick));

    assertThat(clock.read(1_000_999, 0)).isEqualTo(reading);
    assertThat(clock.newDomain("model", true).driftBoundPpm()).hasValue(Math.abs(ppm));
  }

  @Test
  void badInputIsNamed() {
    Map.<String, ThrowingCallable>of(
            "tick cannot be PT0S",
            () -> ClockDomain.of("x", Duration.ZERO, 0),
            "tick cannot be PT2S",
            () -> ModelClock.exact().withTick(Duration.ofSeconds(2)),
            "cannot be NaN",
            () -> ModelClock.exact().withDriftPpm(Double.NaN),
            "cannot be -1.0",
            () -> Correlation.of(left, -1),
            "offset cannot be PT2562047788015215H",
            () -> ModelClock.exact().withOffset(Duration.ofSeconds(Long.MAX_VALUE)),
            "reading cannot be " + Long.MAX_VALUE,
            () -> left.at(Long.MAX_VALUE),
            "from 2 to 1",
            () -> new Interval(2, 1),
            "after a sample cannot be 4",
            () -> Correlation.of(left).add(5, left.at(0), 4),
            "stepped or scaled",
            () -> Correlation.of(ClockDomain.simulated("x", MICROSECOND)),
            "is after returned",
            () -> new Exchange(left.at(5), right.at(0), right.at(0), left.at(4)))
        .forEach(
            (message, call) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(call)
                    .withMessageContaining(message));
  }
}
