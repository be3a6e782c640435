package dev.fenceline.device.clock;

/**
 * The nanoseconds between which a true value lies, both ends included.
 *
 * <p>Any thread may call any method, and none blocks.
 *
 * @param low the least that it can be
 * @param high the most that it can be
 */
public record Interval(long low, long high) {
  /**
   * Refuses ends that are the wrong way round, or more than 2^63 apart.
   *
   * @param low the lower end
   * @param high the upper end
   * @throws IllegalArgumentException if it refuses them
   */
  public Interval {
    if (high < low || high - low < 0) {
      throw new IllegalArgumentException(
          "an interval cannot run from %d to %d: give the low end first, within 2^63 of the other"
              .formatted(low, high));
    }
  }

  /**
   * {@return whether the value lies in it}
   *
   * @param nanos the value
   */
  public boolean contains(long nanos) {
    return low <= nanos && nanos <= high;
  }

  /** {@return the middle, rounded down} The truth is no likelier to be here than at an end. */
  public long midpoint() {
    return low + (high - low) / 2;
  }

  /** {@return how far from the midpoint the truth can be} */
  public long radius() {
    return high - midpoint();
  }

  /**
   * {@return all that a value of this can exceed one of the other by}
   *
   * @param other what to subtract
   * @throws ArithmeticException if that overflows
   */
  public Interval minus(Interval other) {
    return new Interval(Math.subtractExact(low, other.high), Math.subtractExact(high, other.low));
  }

  @Override
  public String toString() {
    return "[" + low + ", " + high + "] ns";
  }
}
