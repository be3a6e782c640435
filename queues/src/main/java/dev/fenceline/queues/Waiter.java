package dev.fenceline.queues;

import java.util.function.BooleanSupplier;

/**
 * An action that is registered to run once, when a counter reaches a point. If the heap is full, it
 * may be begun a second time.
 */
public final class Waiter extends DeferrableAction implements Comparable<Waiter> {
  private final Waiters list;
  private final long point;
  private final long serial;
  private final BooleanSupplier early;
  private final Runnable action;

  Waiter(Waiters list, long point, long serial, BooleanSupplier early, Runnable action) {
    this.list = list;
    this.point = point;
    this.serial = serial;
    this.early = early;
    this.action = action;
  }

  /** Unregisters the action. It may still run if a release has already picked it. */
  public void cancel() {
    list.remove(this);
  }

  long point() {
    return point;
  }

  boolean isDueEarly() {
    return early.getAsBoolean();
  }

  /** Stays listed until the action has run, so that another thread can run it too. */
  void fireBeforeLeaving() {
    try {
      finish();
    } catch (OutOfMemoryError full) {
      fireOnTheReserve(full);
    }
  }

  void fire() {
    try {
      if (list.remove(this)) {
        action.run();
      }
    } catch (OutOfMemoryError full) {
      fireOnTheReserve(full);
    }
  }

  @Override
  protected void finish() {
    action.run();
    list.remove(this);
  }

  /** The value has risen already, so nobody would come back for this waiter. */
  private void fireOnTheReserve(OutOfMemoryError full) {
    MemoryReserve.FOR_CARRYING_ON.releaseFor(full);
    try {
      finish();
    } catch (OutOfMemoryError stillFull) {
      defer(stillFull);
      throw stillFull;
    }
  }

  @Override
  public int compareTo(Waiter other) {
    int byPoint = Long.compare(point, other.point);
    return byPoint != 0 ? byPoint : Long.compare(serial, other.serial);
  }
}
