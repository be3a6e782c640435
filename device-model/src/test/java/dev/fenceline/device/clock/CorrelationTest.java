package dev.fenceline.device.clock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CorrelationTest {
  private final ClockDomain clock = ClockDomain.of("gpu", Duration.ofNanos(1000), 100);
  private final Correlation correlation = Correlation.of(clock);

  @Test
  void oneSampleGivesTheStatedInterval() {
    Correlation steady = Correlation.of(clock, 0);
    steady.add(10_000, clock.at(50_000), 12_500);

    assertThat(steady.offsetAt(0)).isEqualTo(new Interval(50_000 - 12_500, 50_000 + 1000 - 10_000));
  }

  @Test
  void samplesAreIntersectedSoASlowOneDoesNoHarm() {
    Correlation steady = Correlation.of(clock, 0);
    steady.add(10_000, clock.at(50_000), 12_500);
    steady.add(20_800, clock.at(60_000), 29_000);
    steady.add(30_000, clock.at(70_000), 9_000_000);

    assertThat(steady.offsetAt(0)).isEqualTo(new Interval(37_500, 40_200));
    assertThat(steady.sampleCount()).isEqualTo(3);
  }

  @Test
  void anIntervalWidensByTheDriftBoundWithItsAgeInBothDirections() {
    correlation.add(0, clock.at(0), 0);

    assertThat(correlation.offsetAt(1_000_000_000).low()).isBetween(-100_001L, -100_000L);
    assertThat(correlation.offsetAt(-1_000_000_000).high()).isBetween(101_000L, 101_001L);
  }

  @ParameterizedTest
  @ValueSource(longs = {-5000, 5000})
  void aClockThatStepsIsAnErrorFromThenOn(long step) {
    correlation.add(0, clock.at(1000), 2000);
    Correlation before = correlation.copy();

    assertThatIllegalStateException()
        .isThrownBy(() -> correlation.add(10_000, clock.at(11_000 + step), 12_000))
        .withMessageContainingAll("'gpu'", "has stepped", "drift bound of 100.0 ppm is wrong");
    assertThatIllegalStateException()
        .isThrownBy(() -> correlation.toHost(clock.at(1000)))
        .withMessageContaining("has stepped");
    assertThat(before.offsetAt(0).contains(0)).isTrue();
  }

  @Test
  void aBoundThatIsTooSmallIsFoundOut() {
    TrueClock fast = new TrueClock(0, 200, 100, Double.MAX_VALUE);
    Correlation measured = Correlation.of(fast.domain);
    fast.sample(measured, 0, 10, () -> 500, () -> 500);

    assertThatIllegalStateException()
        .isThrownBy(() -> fast.sample(measured, 100_000_000, 1, () -> 500, () -> 500));
  }

  @Test
  void withNoSampleItSaysSo() {
    assertThatIllegalStateException()
        .isThrownBy(() -> correlation.offsetAt(0))
        .withMessageContaining("add a sample");
  }

  @Test
  void inTenThousandTrialsTheTruthIsNeverOutside() {
    int midpointsOff = 0;
    for (int seed = 0; seed < 10_000; seed++) {
      Random random = new Random(seed * 7919L);
      TrueClock[] devices = {randomClock(random), randomClock(random)};
      Correlation[] measured = {measure(devices[0], random), measure(devices[1], random)};
      for (int question = 0; question < 6; question++) {
        double host = Math.rint(random.nextGaussian() * Math.pow(10, 4 + question));
        Interval offset = measured[0].offsetAt((long) host);
        double later = host + random.nextDouble(1e6);

        assertHolds(offset, devices[0].offsetAt(host), seed);
        assertHolds(
            offset.minus(measured[1].offsetAt((long) host)),
            devices[0].offsetAt(host) - devices[1].offsetAt(host),
            seed);
        assertHolds(measured[0].toHost(devices[0].read(host)), host, seed);
        assertHolds(
            measured[1]
                .toHost(devices[1].read(later))
                .minus(measured[0].toHost(devices[0].read(host))),
            later - host,
            seed);
        midpointsOff +=
            question == 0
                    && Math.abs(offset.midpoint() - devices[0].offsetAt(host))
                        > offset.radius() / 2.0
                ? 1
                : 0;
      }
    }
    assertThat(midpointsOff).as("trials that a narrower interval would fail").isGreaterThan(2000);
  }

  @Test
  void manySamplesSeeBetweenTheTicks() {
    TrueClock device = new TrueClock(-3210, 0, 0, 0);
    Correlation measured = Correlation.of(device.domain);
    Random random = new Random(1);
    long end =
        device.sample(
            measured,
            0,
            5000,
            () -> 100 + random.nextDouble(100),
            () -> 100 + random.nextDouble(100));

    assertThat(measured.offsetAt(end).radius()).isBetween(100L, 130L);
  }

  @Test
  void theFloorIsTheHighestConeWhateverTheOrder() {
    Random random = new Random(2);
    Floor floor = new Floor(0.25);
    List<long[]> cones = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      cones.add(new long[] {4L * random.nextInt(2500), random.nextInt(300)});
      floor.raise(cones.get(i)[0], cones.get(i)[1]);
      long time = 4L * random.nextInt(-100, 2600);

      assertThat(floor.at(time))
          .isEqualTo(
              cones.stream()
                  .mapToLong(cone -> cone[1] - Math.abs(time - cone[0]) / 4)
                  .max()
                  .orElseThrow());
    }
  }

  @Test
  void endlessSamplingStaysBoundedAndKeepsTheNewest() {
    Floor floor = new Floor(0.01);
    for (long time = 0; time < 100L * 5 * Floor.MOST_CONES; time += 100) {
      floor.raise(time, 7);
      assertThat(floor.at(time)).isEqualTo(7);
    }
    assertThat(floor.size()).isBetween(Floor.MOST_CONES / 2, Floor.MOST_CONES);
  }

  /** Half the clocks drift at the very bound. */
  private static TrueClock randomClock(Random random) {
    double bound = Math.pow(10, random.nextDouble(5));
    double drift =
        random.nextBoolean()
            ? random.nextDouble(-bound, bound)
            : bound * (random.nextBoolean() ? 1 : -1);
    return new TrueClock(random.nextDouble(-1e12, 1e12), drift, bound, random.nextDouble(1e6));
  }

  /** One way is up to a thousand times slower than the other, and both have long tails. */
  private static Correlation measure(TrueClock device, Random random) {
    double there = Math.pow(10, random.nextDouble(1, 4));
    double back = Math.pow(10, random.nextDouble(1, 4));
    Correlation measured = Correlation.of(device.domain);
    device.sample(
        measured,
        0,
        random.nextInt(1, 40),
        () -> there / Math.sqrt(1 - random.nextDouble()),
        () -> back / Math.sqrt(1 - random.nextDouble()));
    return measured;
  }

  private static void assertHolds(Interval interval, double truth, int seed) {
    if (truth < interval.low() - 0.01
        || truth > interval.high() + 0.01) { // The test's own doubles round.
      throw new AssertionError("seed " + seed + ": " + truth + " is outside " + interval);
    }
  }
}
