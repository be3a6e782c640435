package dev.fenceline.executor.event;

import dev.fenceline.executor.trace.Pause;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Text;
import dev.fenceline.queues.Waiter;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

/** The rules that every blocking call shares, and the wait for a point. */
public final class Blocking {
  /**
   * Long enough for a round trip to a thread that is awake. It does not go on to yield: that would
   * tie the two threads to one core, where parking lets the scheduler part them.
   */
  private static final Spin SPIN = Spin.only(20_000);

  /** The remedy for a wait that a callback makes for its own queue. */
  public static final String IN_A_CALLBACK = "the work before a callback has ended already";

  private Blocking() {}

  /** Refuses whether or not this particular call would block, so that the misuse always shows. */
  public static void requireAllowed(String call, String remedy) {
    if (Role.isService()) {
      throw new IllegalStateException(
          "%s is refused on %s, a worker or device thread, which others depend on: %s"
              .formatted(call, Text.of(Thread.currentThread()), remedy));
    }
  }

  /** Refuses a wait that could never end, since it is made inside a callback that it covers. */
  public static void requireAhead(Point point, String call, String remedy) {
    if (Role.holdsUp(point)) {
      throw new IllegalStateException(
          "%s would wait for %s, which is held by the very callback that is calling: %s"
              .formatted(call, point, remedy));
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

  /** Blocks until a point is complete, and returns false at the deadline. */
  public static boolean await(Point point, Deadline deadline) throws InterruptedException {
    if (deadline.isImmediate()) {
      return point.isComplete();
    }
    requireAhead(point, "synchronize()", IN_A_CALLBACK);
    for (Leaf leaf = point.firstIncomplete(); leaf != null; leaf = point.firstIncomplete()) {
      if (leaf != point) { // A settled() point may lead on to other queues.
        requireAhead(leaf, "synchronize()", IN_A_CALLBACK);
      }
      if (!awaitStage(leaf, leaf, Leaf::whenComplete, deadline)) {
        return false;
      }
    }
    return true;
  }

  /** Blocks until a leaf reaches a stage, and returns false at the deadline. */
  public static <L extends Leaf> boolean awaitStage(
      L leaf,
      BooleanSupplier reached,
      BiFunction<L, Runnable, Waiter> whenReached,
      Deadline deadline)
      throws InterruptedException {
    try (Pause pause = Pause.forEvent(leaf)) {
      if (leaf.parker().spinUntil(reached, SPIN, deadline.remainingNanos())) {
        return true;
      }
      pause.beforeParking(leaf);
      return park(leaf, reached, whenReached.apply(leaf, leaf.parker().waker()), deadline);
    }
  }

  /** Parks where a close can see it, which may have to move a device's time on for this thread. */
  public static boolean parkUntil(Parker parker, BooleanSupplier condition, Deadline deadline)
      throws InterruptedException {
    Role.noteParkedFor(condition);
    try {
      return parker.parkUntil(condition, deadline);
    } finally {
      Role.noteParkedFor(null);
    }
  }

  private static boolean park(Leaf leaf, BooleanSupplier reached, Waiter waiter, Deadline deadline)
      throws InterruptedException {
    boolean isEndless = deadline == Deadline.NEVER;
    if (isEndless) {
      Role.noteBlockedOn(leaf);
    }
    try {
      return parkUntil(leaf.parker(), reached, deadline);
    } finally {
      if (isEndless) {
        Role.noteBlockedOn(null);
      }
      waiter.cancel();
    }
  }
}
