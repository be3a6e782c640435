package dev.fenceline.device.clock;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;
import java.time.Duration;
import java.util.OptionalDouble;

/**
 * One clock. Immutable, and equal only to itself, whatever its name.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class ClockDomain {
  static final long MOST_NANOS = 1L << 62;
  static final double MOST_PPM = 100_000;

  private static final Duration FINEST = Duration.ofNanos(1);
  private static final Duration COARSEST = Duration.ofSeconds(1);

  private final String name;
  private final long tickNanos;
  private final OptionalDouble driftBound;

  private ClockDomain(String name, Duration resolution, OptionalDouble driftBound) {
    this.name = requireNonNull(name, "name is null");
    this.tickNanos = nanosOfTick(resolution);
    this.driftBound = driftBound;
  }

  /**
   * A clock that follows real time.
   *
   * @param name what messages call it
   * @param resolution its tick, from a nanosecond to a second. Readings are rounded down to ticks.
   * @param driftBoundPpm how much faster or slower than {@link System#nanoTime} it may run, in
   *     parts per million: 0 to 100,000
   * @return a new domain
   * @throws IllegalArgumentException if either is out of range
   */
  public static ClockDomain of(String name, Duration resolution, double driftBoundPpm) {
    return new ClockDomain(name, resolution, OptionalDouble.of(requireDriftBound(driftBoundPpm)));
  }

  /**
   * A clock that is stepped or scaled, so that it cannot be correlated with the host's.
   *
   * @param name what messages call it
   * @param resolution its tick, from a nanosecond to a second
   * @return a new domain
   * @throws IllegalArgumentException if the resolution is out of range
   */
  public static ClockDomain simulated(String name, Duration resolution) {
    return new ClockDomain(name, resolution, OptionalDouble.empty());
  }

  /** {@return the name that messages use} */
  public String name() {
    return name;
  }

  /** {@return the length of a tick} */
  public Duration resolution() {
    return Duration.ofNanos(tickNanos);
  }

  /** {@return the stated bound on its drift in parts per million, or empty if it is simulated} */
  public OptionalDouble driftBoundPpm() {
    return driftBound;
  }

  /**
   * {@return a reading of this clock}
   *
   * @param nanos the time that the clock showed
   * @throws IllegalArgumentException if it lies beyond 2^62 nanoseconds, on either side of zero
   */
  public Timestamp at(long nanos) {
    return new Timestamp(
        this, Bounds.require("a clock's reading", nanos, -MOST_NANOS + 1, MOST_NANOS - 1));
  }

  @Override
  public String toString() {
    return "clock " + Text.quote(name);
  }

  long tickNanos() {
    return tickNanos;
  }

  static long nanosOfTick(Duration tick) {
    if (requireNonNull(tick, "the tick is null").compareTo(FINEST) < 0
        || tick.compareTo(COARSEST) > 0) {
      throw new IllegalArgumentException(
          "a clock's tick cannot be " + tick + ": use a nanosecond to a second");
    }
    return tick.toNanos();
  }

  static double requireDriftBound(double ppm) {
    return Bounds.require("a drift bound in parts per million", ppm, 0, MOST_PPM);
  }
}
