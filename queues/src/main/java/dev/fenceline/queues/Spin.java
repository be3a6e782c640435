package dev.fenceline.queues;

/** What a waiting thread does before it parks. */
@FunctionalInterface
public interface Spin {
  /** Parks at once. */
  Spin NONE = waitedNanos -> false;

  /** Pauses briefly and returns true to look again, or returns false to park. */
  boolean pause(long waitedNanos);

  /** Pauses the processor so many times, and reads nothing meanwhile. */
  static void backOff(int spins) {
    for (int i = 0; i < spins; i++) {
      Thread.onSpinWait();
    }
  }

  /** Spins and never yields. On one processor that would be in vain, so there it parks at once. */
  static Spin only(long limitNanos) {
    if (Runtime.getRuntime().availableProcessors() == 1) {
      return NONE;
    }
    return waitedNanos -> {
      Thread.onSpinWait();
      return waitedNanos < limitNanos;
    };
  }

  /**
   * Spins, then yields until the limit. Spinning is in vain when the awaited thread needs this very
   * core, as it always does on one processor, so it then yields at once: see {@link CoreSharing}.
   */
  static Spin thenYield(long spinNanos, long limitNanos) {
    long spinning = Runtime.getRuntime().availableProcessors() == 1 ? 0 : spinNanos;
    return waitedNanos -> {
      if (waitedNanos >= limitNanos) {
        return false;
      }
      CoreSharing.OF_THIS_MACHINE.pause(waitedNanos < spinning);
      return true;
    };
  }
}
