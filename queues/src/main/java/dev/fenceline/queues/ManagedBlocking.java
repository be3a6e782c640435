package dev.fenceline.queues;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells a {@link ForkJoinPool} that one of its workers is about to block, so that it can start
 * another. What the worker waits for may be a task of that very pool.
 */
public final class ManagedBlocking {
  private ManagedBlocking() {}

  public static boolean isNeeded() {
    return Thread.currentThread() instanceof ForkJoinWorkerThread;
  }

  /** Runs the wait once, and returns its result. A pool that has no thread to spare is no error. */
  public static <T extends @Nullable Object> T call(Wait<T> wait) throws InterruptedException {
    if (!isNeeded()) {
      return wait.await();
    }
    Blocker<T> blocker = new Blocker<>(wait);
    try {
      ForkJoinPool.managedBlock(blocker);
    } catch (RejectedExecutionException | InterruptedException | OutOfMemoryError thrown) {
      if (blocker.hasBegun) {
        throw thrown;
      }
      return wait.await();
    }
    return blocker.result();
  }

  /** Waits for a thread to end, or for the deadline. */
  public static void join(Thread thread, Deadline deadline) throws InterruptedException {
    call(
        () -> {
          if (deadline == Deadline.NEVER) {
            thread.join();
          } else {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline.remainingNanos());
          }
          return thread;
        });
  }

  /** A call that blocks. */
  @FunctionalInterface
  public interface Wait<T extends @Nullable Object> {
    T await() throws InterruptedException;
  }

  /** For the blocking thread alone. */
  private static final class Blocker<T extends @Nullable Object>
      implements ForkJoinPool.ManagedBlocker {
    private final Wait<T> wait;
    private @Nullable T result;
    boolean hasBegun;

    Blocker(Wait<T> wait) {
      this.wait = wait;
    }

    @Override
    public boolean block() throws InterruptedException {
      hasBegun = true;
      result = wait.await();
      return true;
    }

    @Override
    public boolean isReleasable() {
      return hasBegun;
    }

    @SuppressWarnings("NullAway") // It is null only if the wait returned that.
    T result() {
      return result;
    }
  }
}
