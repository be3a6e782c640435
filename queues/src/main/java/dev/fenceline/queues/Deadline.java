package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The end of a timeout, safe from overflow whatever its length. */
public final class Deadline {
  /** A timeout in nanoseconds that never ends. */
  public static final long FOREVER = Long.MAX_VALUE;

  public static final Deadline NEVER = new Deadline(0, FOREVER);

  private final long start;
  private final long length;

  private Deadline(long start, long length) {
    this.start = start;
    this.length = length;
  }

  /** A negative timeout counts as zero, and one beyond 292 years as endless. */
  public static Deadline after(Duration timeout) {
    return afterNanos(TimeUnit.NANOSECONDS.convert(requireNonNull(timeout, "timeout is null")));
  }

  public static Deadline afterNanos(long nanos) {
    return nanos == FOREVER ? NEVER : new Deadline(System.nanoTime(), Math.max(0, nanos));
  }

  /** This deadline, or one that many nanoseconds from now if that is sooner. */
  public Deadline atMost(long nanos) {
    return afterNanos(Math.min(nanos, remainingNanos()));
  }

  /** The deadline at which that fraction of the time until this one will have passed. */
  public Deadline afterFraction(double fraction) {
    return length == FOREVER ? NEVER : afterNanos((long) (fraction * remainingNanos()));
  }

  /** How much of the timeout is left, from 1 down to 0. */
  public double fractionLeft() {
    long left = remainingNanos();
    return left <= 0 ? 0 : (double) left / length;
  }

  public boolean hasPassed() {
    return remainingNanos() <= 0;
  }

  /** Whether the timeout was zero or less, so that its caller asked not to wait. */
  public boolean isImmediate() {
    return length == 0;
  }

  /** Zero or less once it has passed, and {@link #FOREVER} if it never will. */
  public long remainingNanos() {
    return length == FOREVER ? FOREVER : length - (System.nanoTime() - start);
  }
}
