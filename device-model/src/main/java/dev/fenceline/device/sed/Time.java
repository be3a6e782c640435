package dev.fenceline.device.sed;

import dev.fenceline.queues.Bounds;

/** Machine units and coarse cycles. The limits leave room for any sum of two or three times. */
final class Time {
  static final int UNITS_PER_CYCLE = 8;

  /** A clock can pass the last timestamp, however that is compensated. */
  static final long CLOCK_LIMIT = 2 * Output.MAX_TIMESTAMP;

  static final long NEVER = Long.MAX_VALUE;

  private Time() {}

  static long cycleOf(long time) {
    return Math.floorDiv(time, UNITS_PER_CYCLE);
  }

  static long startOf(long cycle) {
    return cycle * UNITS_PER_CYCLE;
  }

  /** Returns the time, if a clock that shows {@code now} can go there. */
  static long requireAhead(long now, long time) {
    return Bounds.require("the time to advance to", time, now, CLOCK_LIMIT);
  }

  static long after(long now, long units) {
    return now + Bounds.require("the time to advance by", units, 0, CLOCK_LIMIT - now);
  }
}
