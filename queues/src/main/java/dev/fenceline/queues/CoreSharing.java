package dev.fenceline.queues;

/**
 * Tells whether a thread is taking turns on one core with the thread that it waits for, as happens
 * when a third thread is busy. Spinning then only delays the answer. The sign is a yield that ran
 * another thread, and got the core back soon. Only speed depends on it.
 */
final class CoreSharing {
  /** A yield that finds nothing else to run is quicker than this. */
  private static final long SWITCH_NANOS = 1_000;

  /** A thread that keeps the core for longer than this was not answering. */
  private static final long ANSWER_NANOS = 100_000;

  /** What each thread's last yield showed. */
  private static final ThreadLocal<Boolean> IS_SHARED = ThreadLocal.withInitial(() -> false);

  private CoreSharing() {}

  /** Spins once if that is wanted and of any use, and otherwise yields. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  static void pause(boolean wantsToSpin) {
    if (wantsToSpin && !IS_SHARED.get()) {
      Thread.onSpinWait();
      return;
    }
    long start = System.nanoTime();
    Thread.yield();
    long nanos = System.nanoTime() - start;
    IS_SHARED.set(nanos > SWITCH_NANOS && nanos < ANSWER_NANOS);
  }
}
