package dev.fenceline.device.clock;

import java.time.Duration;
import java.util.function.DoubleSupplier;

/** A clock whose every value the test knows. It shares no code with the model. */
final class TrueClock {
  static final long TICK = 1000;

  final ClockDomain domain;
  private final double offset;
  private final double drift;

  /** From this host time on, it drifts the other way. */
  private final double turn;

  TrueClock(double offset, double driftPpm, double boundPpm, double turn) {
    this.domain = ClockDomain.of("true", Duration.ofNanos(TICK), boundPpm);
    this.offset = offset;
    this.drift = driftPpm / 1e6;
    this.turn = turn;
  }

  double offsetAt(double host) {
    return offset + drift * (host < turn ? host : 2 * turn - host);
  }

  Timestamp read(double host) {
    return domain.at((long) Math.floor((host + offsetAt(host)) / TICK) * TICK);
  }

  /**
   * Samples with these delays to the device and back, one after another, and returns when the last
   * ended.
   */
  long sample(Correlation into, long start, int count, DoubleSupplier there, DoubleSupplier back) {
    long now = start;
    for (int i = 0; i < count; i++) {
      double readAt = now + there.getAsDouble();
      long after = (long) Math.ceil(readAt + back.getAsDouble());
      into.add(now, read(readAt), after);
      now = after + 37;
    }
    return now;
  }
}
