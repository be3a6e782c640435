package dev.fenceline.queues;

/** What a waiting thread does before it parks. */
@FunctionalInterface
public interface Spin {
  /** Parks at once. */
  Spin NONE = waitedNanos -> false;

  /** Pauses briefly and returns true to look again, or returns false to park. */
  boolean pause(long waitedNanos);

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
      CoreSharing.pause(waitedNanos < spinning);
      return true;
    };
  }
}
