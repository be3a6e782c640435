package dev.fenceline.queues;

import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How threads wait and are woken. All spinning and parking goes through one, so that a test can put
 * in a parker that never returns by chance, and so see a wake-up that is lost.
 */
public interface Parker {

  /** Returns true once the condition holds, or false when it is time to park or to give up. */
  boolean spinUntil(BooleanSupplier condition, Spin spin, long timeoutNanos);

  /**
   * Blocks until this thread is unparked or interrupted, and may return sooner. An unpark that came
   * first counts.
   *
   * @param timeoutNanos positive, or {@link Deadline#FOREVER}
   * @return false if the timeout is known to have passed
   */
  boolean park(Object blocker, long timeoutNanos);

  /** Any thread. Wait-free, and allocates nothing. */
  void unpark(@Nullable Thread thread);

  /** An action that makes the current thread look at its condition again. */
  default Runnable waker() {
    Thread thread = Thread.currentThread();
    return () -> unpark(thread);
  }

  /**
   * Returns true once the condition holds, or false at the deadline. The caller has arranged for a
   * {@link #waker} to run after whatever makes the condition true.
   */
  default boolean parkUntil(BooleanSupplier condition, Deadline deadline)
      throws InterruptedException {
    boolean timedOut = false;
    while (!condition.getAsBoolean()) {
      long remaining = deadline.remainingNanos();
      if (timedOut || remaining <= 0) {
        return false;
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      timedOut = !park(condition, remaining);
    }
    return true;
  }

  /** Waits for a lock. It must be released through {@link #unlock}. */
  @SuppressWarnings("LockNotBeforeTry")
  default void lock(Lock lock) {
    lock.lock();
  }

  default void unlock(Lock lock) {
    lock.unlock();
  }
}
