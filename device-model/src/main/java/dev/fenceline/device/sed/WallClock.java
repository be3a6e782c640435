package dev.fenceline.device.sed;

import dev.fenceline.queues.Bounds;
import java.util.function.LongSupplier;

/** Machine time that follows a real clock at some rate, from when it is made. */
final class WallClock {
  /** This is far below the delay that means never, and above any real wait. */
  private static final long LONGEST_WAIT = 1L << 50;

  private final LongSupplier nanoTime;
  private final double unitsPerNanosecond;
  private final long origin;

  WallClock(LongSupplier nanoTime, double unitsPerNanosecond) {
    this.nanoTime = nanoTime;
    this.unitsPerNanosecond = Bounds.require("the rate", unitsPerNanosecond, 1e-9, 1e9);
    this.origin = nanoTime.getAsLong();
  }

  boolean isLifeSpeed() {
    return unitsPerNanosecond == 1;
  }

  long now() {
    return Math.min(
        Time.CLOCK_LIMIT, (long) ((nanoTime.getAsLong() - origin) * unitsPerNanosecond));
  }

  long nanosUntil(long time) {
    double due = Math.ceil(time / unitsPerNanosecond);
    return (long) Math.max(0, Math.min(LONGEST_WAIT, due - (nanoTime.getAsLong() - origin)));
  }
}
