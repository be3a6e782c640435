package dev.fenceline.queues;

import java.util.function.BooleanSupplier;

/** What a waiting thread does before it parks. */
@FunctionalInterface
public interface Spin {
  /** Parks at once. */
  Spin NONE = waitedNanos -> false;

  /** Pauses briefly and returns true to look again, or returns false to park. */
  boolean pause(long waitedNanos);

  /** Spins for the given time; on one processor not at all, since nothing could change. */
  static Spin forNanos(long limit) {
    if (Runtime.getRuntime().availableProcessors() == 1) {
      return NONE;
    }
    return waitedNanos -> {
      Thread.onSpinWait();
      return waitedNanos < limit;
    };
  }

  /** Returns true once the condition holds, or false when it is time to park or to give up. */
  default boolean until(BooleanSupplier condition, long timeoutNanos) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long waited = System.nanoTime() - start;
      if (waited >= timeoutNanos || !pause(waited)) {
        return false;
      }
    }
    return true;
  }
}
