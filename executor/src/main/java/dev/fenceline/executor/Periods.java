package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Checks the times that a thread of the executor has to keep. */
final class Periods {
  private static final Duration SHORTEST = Duration.ofMillis(1);

  private Periods() {}

  /** One beyond 292 years never ends. */
  static long toNanos(String option, Duration period) {
    if (requireNonNull(period, option + " is null").compareTo(SHORTEST) < 0) {
      throw new IllegalArgumentException(
          "the %s cannot be %s: use a millisecond or more".formatted(option, period));
    }
    return TimeUnit.NANOSECONDS.convert(period);
  }
}
