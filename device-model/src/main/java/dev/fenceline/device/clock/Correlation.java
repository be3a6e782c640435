package dev.fenceline.device.clock;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one clock's offset from the host's, {@link System#nanoTime}. Any thread may call
 * any method. {@code SoftwareQueue.correlate} takes the samples for a device.
 *
 * <p>A reading T, with ticks of q, that was taken between the host times h0 and h1 puts the offset
 * in [T - h1, T + q - h0]. That interval widens by the drift bound with the distance from the
 * sample. The samples' intervals are intersected and never averaged, so a slow sample does no harm,
 * and no delay is assumed to be symmetric.
 *
 * <p>A call blocks only while another is running.
 */
public final class Correlation {
  private final ClockDomain domain;
  private final double driftBoundPpm;

  // Guarded by this.
  private final Floor lowest;
  private final Floor highestNegated;
  private long samples;
  private @Nullable String refutation;

  private Correlation(ClockDomain domain, double driftBoundPpm) {
    this.domain = domain;
    this.driftBoundPpm = driftBoundPpm;
    this.lowest = new Floor(driftBoundPpm / 1e6);
    this.highestNegated = new Floor(driftBoundPpm / 1e6);
  }

  /**
   * Starts with no samples, and the drift bound that the clock states.
   *
   * @param domain the clock to correlate
   * @return an empty correlation
   * @throws IllegalArgumentException if the clock is simulated
   */
  public static Correlation of(ClockDomain domain) {
    return new Correlation(domain, statedBoundOf(domain));
  }

  /**
   * Like {@link #of(ClockDomain)}, with a bound of the caller's own: 0 to 100,000 parts per
   * million.
   *
   * @param domain the clock to correlate
   * @param driftBoundPpm how much faster or slower than the host's it may run
   * @return an empty correlation
   * @throws IllegalArgumentException if the clock is simulated, or the bound out of range
   */
  public static Correlation of(ClockDomain domain, double driftBoundPpm) {
    statedBoundOf(domain);
    return new Correlation(domain, ClockDomain.requireDriftBound(driftBoundPpm));
  }

  /** {@return the clock that it is about} */
  public ClockDomain domain() {
    return domain;
  }

  /** {@return a correlation with the same samples, which goes its own way from here} */
  public synchronized Correlation copy() {
    Correlation copy = new Correlation(domain, driftBoundPpm);
    copy.lowest.copyFrom(lowest);
    copy.highestNegated.copyFrom(highestNegated);
    copy.samples = samples;
    copy.refutation = refutation;
    return copy;
  }

  /** {@return how many samples it has taken in} */
  public synchronized long sampleCount() {
    return samples;
  }

  /**
   * Takes in a reading that was made between two host times. Samples may come in any order.
   *
   * @param hostBefore {@link System#nanoTime} before the reading was taken
   * @param reading a reading of this correlation's clock
   * @param hostAfter the same, after it
   * @throws IllegalArgumentException if it is another clock's, or the times are the wrong way round
   * @throws IllegalStateException if no offset fits all the samples. Every later question throws
   *     too.
   */
  public synchronized void add(long hostBefore, Timestamp reading, long hostAfter) {
    long nanos = requireNonNull(reading, "reading is null").nanosOn(domain);
    requireHostTime(hostBefore);
    Bounds.require(
        "the host time after a sample", hostAfter, hostBefore, ClockDomain.MOST_NANOS / 2);
    requireUnrefuted();
    Interval sample = new Interval(nanos - hostAfter, nanos + domain.tickNanos() - hostBefore);
    if (samples > 0
        && (sample.low() > -highestNegated.at(hostAfter)
            || sample.high() < lowest.at(hostBefore))) {
      refutation =
          ("a sample puts the offset of %s in %s, and the %d before it in %s: the clock has stepped,"
                  + " or its drift bound of %s ppm is wrong. Start a new Correlation, with a larger bound if this recurs")
              .formatted(domain, sample, samples, offsetAt(hostAfter), driftBoundPpm);
      requireUnrefuted();
    }
    lowest.raise(hostAfter, sample.low());
    highestNegated.raise(hostBefore, -sample.high());
    samples++;
  }

  /**
   * {@return how far the clock is ahead of the host's, at a host time before, among or after the
   * samples} To compare two devices, subtract their offsets at one time.
   *
   * @param hostNanos a value of {@link System#nanoTime}
   * @throws IllegalStateException if there is no sample, or the samples contradict each other
   */
  public synchronized Interval offsetAt(long hostNanos) {
    requireHostTime(hostNanos);
    requireUnrefuted();
    if (samples == 0) {
      throw new IllegalStateException("nothing is known of " + domain + ": add a sample first");
    }
    long low = lowest.at(hostNanos);
    long high = -highestNegated.at(hostNanos);
    return new Interval(Math.min(low, high), Math.max(low, high)); // They can cross by a rounding.
  }

  /**
   * {@return the host time at which a reading was taken} To compare two devices' readings, subtract
   * these.
   *
   * @param reading a reading of this correlation's clock
   * @throws IllegalArgumentException if it is another clock's
   * @throws IllegalStateException as {@link #offsetAt} does
   */
  public synchronized Interval toHost(Timestamp reading) {
    long nanos = requireNonNull(reading, "reading is null").nanosOn(domain);
    long guess = lowest.anyTime();
    for (int i = 0; i < 3; i++) { // Each pass shrinks the guess's error by the drift bound.
      guess = nanos - offsetAt(guess).midpoint();
    }
    Interval near = new Interval(nanos, nanos + domain.tickNanos()).minus(offsetAt(guess));
    // The offset was taken at the guess, and may have drifted from there to the true time.
    long distance = Math.max(Math.abs(near.low() - guess), Math.abs(near.high() - guess));
    long drift = (long) Math.ceil(distance * driftBoundPpm / (1e6 - driftBoundPpm));
    return new Interval(near.low() - drift, near.high() + drift);
  }

  @Override
  public synchronized String toString() {
    String state =
        refutation != null
            ? ", refuted"
            : samples == 0 ? "" : ", offset now " + offsetAt(System.nanoTime());
    return "Correlation[%s, %d samples%s]".formatted(domain, samples, state);
  }

  private void requireUnrefuted() {
    if (refutation != null) {
      throw new IllegalStateException(refutation);
    }
  }

  private static void requireHostTime(long nanos) {
    Bounds.require("a host time", nanos, -ClockDomain.MOST_NANOS / 2, ClockDomain.MOST_NANOS / 2);
  }

  private static double statedBoundOf(ClockDomain domain) {
    return requireNonNull(domain, "domain is null")
        .driftBoundPpm()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    domain
                        + " is stepped or scaled, so it has no offset from the host's: subtract its own timestamps instead"));
  }
}
