package dev.fenceline.queues;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Marks the threads that queues depend on, which must therefore never wait for a queue. A thread
 * that such a thread waits for is under the same limits, and inherits them here.
 */
public final class ServiceThreads {
  private static final ThreadLocal<@Nullable Boolean> MARKED = new ThreadLocal<>();
  private static final ThreadLocal<@Nullable Executor> INHERITED_ROLE = new ThreadLocal<>();

  private ServiceThreads() {}

  public static boolean isCurrent() {
    return Boolean.TRUE.equals(MARKED.get());
  }

  /** Marks this thread for the length of the task. */
  public static void run(Runnable task) {
    boolean outer = isCurrent();
    MARKED.set(true);
    try {
      task.run();
    } finally {
      MARKED.set(outer);
    }
  }

  /**
   * Runs a task on a thread that may block, though not for everything.
   *
   * @param role runs an inheriting task on its caller's thread, under the same limits
   */
  public static void runWithRole(Runnable task, Executor role) {
    Executor outer = INHERITED_ROLE.get();
    INHERITED_ROLE.set(role);
    try {
      task.run();
    } finally {
      INHERITED_ROLE.set(outer);
    }
  }

  /** For a task that this thread will wait for: it gets this thread's mark or role. */
  public static Runnable inheriting(Runnable task) {
    if (isCurrent()) {
      return () -> run(task);
    }
    Executor role = INHERITED_ROLE.get();
    return role == null ? task : () -> role.execute(task);
  }
}
