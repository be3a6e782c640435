package dev.fenceline.executor.event;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Text;
import java.util.concurrent.CancellationException;

/** Refuses a blocking call that would stop a thread which others depend on, or could never end. */
public final class BlockingRules {
  /** The remedy for a wait that a callback makes for its own queue. */
  public static final String IN_A_CALLBACK = "the work before a callback has ended already";

  private BlockingRules() {}

  /** Refuses whether or not this particular call would block, so that the misuse always shows. */
  public static void requireAllowed(String call, String remedy) {
    if (Role.isService()) {
      throw new IllegalStateException(
          "%s is refused on %s, a worker or device thread, which others depend on: %s"
              .formatted(call, Text.of(Thread.currentThread()), remedy));
    }
  }

  /**
   * Refuses a wait that could never end, since it is made inside a callback that it covers, or by
   * the thread that has to run its commands.
   */
  public static void requireAhead(Point point, String call, String remedy) {
    if (Role.holdsUp(point)) {
      throw new IllegalStateException(
          "%s would wait for %s, which is held by the very callback that is calling: %s"
              .formatted(call, point, remedy));
    }
    if (point.firstIncomplete(leaf -> Role.neededBy(leaf).isRunByCurrentThread()) != null) {
      throw new IllegalStateException(
          "%s on %s would wait for %s, which that very thread has to run: wait on another thread"
              .formatted(call, Text.of(Thread.currentThread()), point));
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

  /**
   * For a call that cannot throw an {@link InterruptedException}: sets the thread's flag again, and
   * returns what to throw instead.
   */
  public static CancellationException cancelledBy(
      InterruptedException interrupt, String situation) {
    Thread.currentThread().interrupt();
    CancellationException refusal = new CancellationException("interrupted while " + situation);
    refusal.initCause(interrupt);
    return refusal;
  }
}
