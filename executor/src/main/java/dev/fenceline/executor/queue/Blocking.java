package dev.fenceline.executor.queue;

import dev.fenceline.executor.failure.Text;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;

/** The rules that every blocking call shares. */
public final class Blocking {
  /**
   * Long enough for a round trip to a thread that is awake. It does not go on to yield: that would
   * tie the two threads to one core, where parking lets the scheduler part them.
   */
  static final Spin SPIN = Spin.thenYield(20_000, 20_000);

  private static final ThreadLocal<Boolean> FORBIDDEN = ThreadLocal.withInitial(() -> false);

  private Blocking() {}

  /** For a worker or device thread, as it starts. */
  public static void forbidOnThisThread() {
    FORBIDDEN.set(true);
  }

  /** Refuses whether or not this particular call would block, so that the misuse always shows. */
  public static void requireAllowed(String call, String remedy) {
    if (FORBIDDEN.get()) {
      throw new IllegalStateException(
          "%s is refused on %s, a worker or device thread, which others depend on: %s"
              .formatted(call, Text.quote(Thread.currentThread().getName()), remedy));
    }
  }

  /** The start of an interruptible wait. One with no time to wait is allowed on any thread. */
  public static void enter(Deadline deadline, String call, String remedy)
      throws InterruptedException {
    if (!deadline.isImmediate()) {
      requireAllowed(call, remedy);
    }
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  public static void enterSynchronize(Deadline deadline) throws InterruptedException {
    enter(deadline, "synchronize()", "use waitFor, or Event.toCompletableFuture()");
  }
}
