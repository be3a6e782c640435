package dev.fenceline.executor.event;

import dev.fenceline.executor.trace.Pause;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Waiter;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How a caller waits for an executor: it spins, registers a waker, and parks. Most waits end in the
 * spin, and then never allocate or touch a list of waiters. No wake-up is lost between the last two
 * steps, since a registration looks at its counter again, and an early unpark counts.
 */
public final class Awaiter {
  /**
   * Long enough for a round trip to a thread that is awake. It does not go on to yield: that would
   * tie the two threads to one core, where parking lets the scheduler part them.
   */
  private static final Spin SPIN = Spin.only(20_000);

  private static final long PAUSE_NANOS = 10_000;

  private Awaiter() {}

  /**
   * A wait that has no waker. It is for a step that another thread has begun and cannot block in,
   * such as filling a claimed slot, where a signal would cost that thread more than the step. The
   * caller looks again afterwards. Allocates nothing.
   */
  public static void pause(Parker parker, Object blocker) {
    parker.park(blocker, PAUSE_NANOS);
  }

  /** Blocks until a point is complete, and returns false at the deadline. */
  public static boolean await(Point point, Deadline deadline) throws InterruptedException {
    if (deadline.isImmediate()) {
      return point.isComplete();
    }
    BlockingRules.requireAhead(point, "synchronize()", BlockingRules.IN_A_CALLBACK);
    for (Leaf leaf = point.firstIncomplete(); leaf != null; leaf = point.firstIncomplete()) {
      if (leaf != point) { // A settled() point may lead on to other queues.
        BlockingRules.requireAhead(leaf, "synchronize()", BlockingRules.IN_A_CALLBACK);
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
    Parker parker = leaf.parker();
    Spin spin = leaf.isDelayedBySpinning() ? Spin.NONE : SPIN;
    try (Pause pause = Pause.forEvent(leaf)) {
      if (parker.spinUntil(reached, spin, deadline.remainingNanos())) {
        return true;
      }
      pause.beforeParking(leaf);
      return park(parker, reached, whenReached.apply(leaf, parker.waker()), leaf, deadline);
    }
  }

  /**
   * The last step, for a thread that has registered its waker. It parks where a close and the
   * watchdog can see it, and then cancels the registration. Returns false at the deadline.
   *
   * @param awaited the leaf that it waits for, or null if it waits for room
   */
  public static boolean park(
      Parker parker,
      BooleanSupplier reached,
      Waiter registration,
      @Nullable Leaf awaited,
      Deadline deadline)
      throws InterruptedException {
    boolean isEndless = awaited != null && deadline == Deadline.NEVER;
    if (isEndless) {
      Role.noteBlockedOn(awaited);
    }
    Role.noteParkedFor(reached);
    try {
      return parker.parkUntil(reached, deadline);
    } finally {
      Role.noteParkedFor(null);
      if (isEndless) {
        Role.noteBlockedOn(null);
      }
      registration.cancel();
    }
  }
}
