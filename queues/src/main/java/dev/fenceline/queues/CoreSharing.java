package dev.fenceline.queues;

/**
 * Tells whether a thread is taking turns on one core with the thread that it waits for, as happens
 * when a third thread is busy. Spinning then only delays the answer. The sign is a yield that ran
 * another thread, and got the core back soon. Only speed depends on it.
 *
 * <p>What a yield costs when it finds nothing else to run depends on the processor and the kernel,
 * so the quickest yield so far stands for that. A yield that switches threads makes at least two
 * such calls, and two switches.
 */
final class CoreSharing {
  /** What the yields of all threads have shown. */
  static final CoreSharing OF_THIS_MACHINE = new CoreSharing();

  private static final int SWITCH_FACTOR = 3;

  /** A thread that keeps the core for longer than this was not answering. */
  private static final long ANSWER_NANOS = 100_000;

  /** What each thread's last yield showed. */
  private static final ThreadLocal<Boolean> IS_SHARED = ThreadLocal.withInitial(() -> false);

  /** Any thread lowers it. A race can leave it too high, until the next quick yield. */
  private volatile long quickestYieldNanos = ANSWER_NANOS;

  /** Spins once if that is wanted and of any use, and otherwise yields. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  void pause(boolean wantsToSpin) {
    if (wantsToSpin && !IS_SHARED.get()) {
      Thread.onSpinWait();
      return;
    }
    long start = System.nanoTime();
    Thread.yield();
    IS_SHARED.set(ranThePartner(System.nanoTime() - start));
  }

  /** Notes how long a yield took. A clock that is too coarse to show that teaches nothing. */
  boolean ranThePartner(long yieldNanos) {
    if (yieldNanos > 0 && yieldNanos < quickestYieldNanos) {
      quickestYieldNanos = yieldNanos;
    }
    return yieldNanos > SWITCH_FACTOR * quickestYieldNanos && yieldNanos < ANSWER_NANOS;
  }
}
