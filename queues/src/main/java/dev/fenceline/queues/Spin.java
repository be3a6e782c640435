package dev.fenceline.queues;

import java.util.function.BooleanSupplier;

/** What a waiting thread does before it parks. */
@FunctionalInterface
public interface Spin {
  /** Parks at once. */
  Spin NONE = waitedNanos -> false;

  /** Pauses briefly and returns true to look again, or returns false to park. */
  boolean pause(long waitedNanos);

  /**
   * Spins, then yields until the limit. Spinning is in vain when the awaited thread needs this very
   * core, as it always does on one processor.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  static Spin thenYield(long spinNanos, long limitNanos) {
    long spinning = Runtime.getRuntime().availableProcessors() == 1 ? 0 : spinNanos;
    return waitedNanos -> {
      if (waitedNanos >= limitNanos) {
        return false;
      }
      if (waitedNanos < spinning) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
      return true;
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
