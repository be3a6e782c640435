package dev.fenceline.queues;

/** Marks the threads that queues depend on, which must therefore never wait for a queue. */
public final class ServiceThreads {
  private static final ThreadLocal<Boolean> MARKED = ThreadLocal.withInitial(() -> false);

  private ServiceThreads() {}

  public static boolean isCurrent() {
    return MARKED.get();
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

  /** For a task that this thread will wait for: it is marked if this thread is. */
  public static Runnable inheriting(Runnable task) {
    return isCurrent() ? () -> run(task) : task;
  }
}
