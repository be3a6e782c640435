package dev.fenceline.queues;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Parks the current thread until a condition holds. */
public final class Parking {
  private Parking() {}

  /** An action that makes the current thread look at its condition again. */
  public static Runnable waker() {
    Thread thread = Thread.currentThread();
    return () -> LockSupport.unpark(thread);
  }

  /**
   * Returns true once the condition holds, or false at the deadline. The caller has arranged for a
   * {@link #waker} to run after whatever makes the condition true.
   */
  public static boolean until(BooleanSupplier condition, Deadline deadline)
      throws InterruptedException {
    while (!condition.getAsBoolean()) {
      long remaining = deadline.remainingNanos();
      if (remaining <= 0) {
        return false;
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (remaining == Deadline.FOREVER) {
        LockSupport.park(condition);
      } else {
        LockSupport.parkNanos(condition, remaining);
      }
    }
    return true;
  }

  /** Repeats a wait until it ends without an interrupt, then restores the interrupt flag. */
  public static void uninterruptibly(Interruptible wait) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          wait.await();
          return;
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A wait that is safe to repeat. */
  @FunctionalInterface
  public interface Interruptible {
    void await() throws InterruptedException;
  }
}
