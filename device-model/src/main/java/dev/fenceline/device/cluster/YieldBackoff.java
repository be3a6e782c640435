package dev.fenceline.device.cluster;

import dev.fenceline.queues.Spin;
import java.util.function.LongSupplier;

/**
 * Yields the core for a while before parking, which is cheap as long as another member gets it. A
 * busy thread of another kind would keep it for a whole time slice, so after a slow yield all
 * members park at once for many times that long.
 */
final class YieldBackoff implements Spin {
  private static final long LIMIT_NANOS = 50_000;
  private static final long SLOW_NANOS = 500_000;
  private static final long REST_FACTOR = 100;
  private static final long LONGEST_REST_NANOS = 1_000_000_000;

  private final LongSupplier clock;
  private final Runnable yielding;

  /** Any member writes it. Only speed depends on it. */
  private volatile long restsUntil;

  YieldBackoff(LongSupplier clock, Runnable yielding) {
    this.clock = clock;
    this.yielding = yielding;
    this.restsUntil = clock.getAsLong();
  }

  @Override
  public boolean pause(long waitedNanos) {
    long before = clock.getAsLong();
    if (waitedNanos >= LIMIT_NANOS || before - restsUntil < 0) {
      return false;
    }
    yielding.run();
    long taken = clock.getAsLong() - before;
    if (taken > SLOW_NANOS) {
      restsUntil = before + Math.min(LONGEST_REST_NANOS, REST_FACTOR * taken);
    }
    return true;
  }
}
