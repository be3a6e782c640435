package dev.fenceline.queues;

/** Waits through interrupts. */
public final class Uninterruptibly {
  private Uninterruptibly() {}

  /** Repeats a wait until it ends without an interrupt, then restores the interrupt flag. */
  public static void await(Interruptible wait) {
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

  /** Waits for a thread to end, or for the deadline. */
  public static void join(Thread thread, Deadline deadline) {
    await(() -> ManagedBlocking.join(thread, deadline));
  }

  /** A wait that is safe to repeat. */
  @FunctionalInterface
  public interface Interruptible {
    void await() throws InterruptedException;
  }
}
