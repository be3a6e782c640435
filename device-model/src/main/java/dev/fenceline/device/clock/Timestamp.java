package dev.fenceline.device.clock;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A reading of one clock, which was taken less than one tick after the time that it shows.
 * Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Timestamp implements Comparable<Timestamp> {
  private final ClockDomain domain;
  private final long nanos;

  Timestamp(ClockDomain domain, long nanos) {
    this.domain = domain;
    this.nanos = nanos;
  }

  /** {@return the clock that was read} */
  public ClockDomain domain() {
    return domain;
  }

  /** {@return the length of that clock's tick} */
  public Duration resolution() {
    return domain.resolution();
  }

  /**
   * {@return the bare reading, for the device's own use}
   *
   * @param clock the caller's word on which clock this is
   * @throws IllegalArgumentException if it is another's reading
   */
  public long nanosOn(ClockDomain clock) {
    if (requireNonNull(clock, "clock is null") != domain) {
      throw new IllegalArgumentException(
          ("%s was not read on %s%s, and each clock counts from its own power-on: correlate both"
                  + " devices, and subtract the intervals from Correlation.toHost")
              .formatted(this, clock.name().equals(domain.name()) ? "this other " : "", clock));
    }
    return nanos;
  }

  /**
   * {@return the time since another reading of the same clock, to within a tick}
   *
   * @param earlier a reading of the same clock
   * @throws IllegalArgumentException if that is another clock's
   */
  public Duration minus(Timestamp earlier) {
    return Duration.ofNanos(nanos - requireNonNull(earlier, "earlier is null").nanosOn(domain));
  }

  /**
   * Orders readings of one clock.
   *
   * @throws IllegalArgumentException if the other is another clock's
   */
  @Override
  public int compareTo(Timestamp other) {
    return Long.compare(nanos, other.nanosOn(domain));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Timestamp that && domain == that.domain && nanos == that.nanos;
  }

  @Override
  public int hashCode() {
    return 31 * domain.hashCode() + Long.hashCode(nanos);
  }

  @Override
  public String toString() {
    return nanos + " ns on " + domain;
  }
}
