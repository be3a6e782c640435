package dev.fenceline.device.clock;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import java.time.Duration;

/**
 * How a model device's clock differs from the time that it follows. Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class ModelClock {
  private static final Duration MOST_OFFSET = Duration.ofDays(3650);
  private static final ModelClock EXACT = new ModelClock(0, 0, 1);

  private final long offsetNanos;
  private final double driftPpm;
  private final long tickNanos;

  private ModelClock(long offsetNanos, double driftPpm, long tickNanos) {
    this.offsetNanos = offsetNanos;
    this.driftPpm = driftPpm;
    this.tickNanos = tickNanos;
  }

  /**
   * No offset, no drift, and ticks of a nanosecond.
   *
   * @return that clock
   */
  public static ModelClock exact() {
    return EXACT;
  }

  /**
   * How far ahead it is when its device is made: at most 3,650 days, either way.
   *
   * @param offset its lead
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public ModelClock withOffset(Duration offset) {
    if (requireNonNull(offset, "offset is null").compareTo(MOST_OFFSET) > 0
        || offset.compareTo(MOST_OFFSET.negated()) < 0) {
      throw new IllegalArgumentException(
          "a clock's offset cannot be " + offset + ": use at most 3,650 days, either way");
    }
    return new ModelClock(offset.toNanos(), driftPpm, tickNanos);
  }

  /**
   * How much faster it runs, in parts per million: -100,000 to 100,000. Its domain states that as
   * its bound.
   *
   * @param ppm its drift
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public ModelClock withDriftPpm(double ppm) {
    Bounds.require(
        "a drift in parts per million", ppm, -ClockDomain.MOST_PPM, ClockDomain.MOST_PPM);
    return new ModelClock(offsetNanos, ppm, tickNanos);
  }

  /**
   * What its readings are rounded down to: a nanosecond to a second.
   *
   * @param tick the length of a tick
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public ModelClock withTick(Duration tick) {
    return new ModelClock(offsetNanos, driftPpm, ClockDomain.nanosOfTick(tick));
  }

  /**
   * For a device's author: a new domain for such a clock, which is simulated unless it follows real
   * time.
   *
   * @param name what messages call it
   * @param followsRealTime whether it can be correlated with the host's clock
   * @return a new domain
   */
  public ClockDomain newDomain(String name, boolean followsRealTime) {
    Duration tick = Duration.ofNanos(tickNanos);
    return followsRealTime
        ? ClockDomain.of(name, tick, Math.abs(driftPpm))
        : ClockDomain.simulated(name, tick);
  }

  /**
   * For a device's author: its reading at a time, if it has been drifting since another.
   *
   * @param nanos the time that it follows, now
   * @param sinceNanos that time when the device was made
   * @return the reading
   */
  public long read(long nanos, long sinceNanos) {
    long exact = nanos + offsetNanos;
    if (driftPpm != 0) {
      exact += (long) Math.floor((double) (nanos - sinceNanos) * driftPpm / 1e6);
    }
    return tickNanos == 1 ? exact : exact - Math.floorMod(exact, tickNanos);
  }

  @Override
  public String toString() {
    return "ModelClock[offset %d ns, drift %s ppm, tick %d ns]"
        .formatted(offsetNanos, driftPpm, tickNanos);
  }
}
