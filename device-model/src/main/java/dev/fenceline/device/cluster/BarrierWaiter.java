package dev.fenceline.device.cluster;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import java.util.function.BooleanSupplier;

/** One member's waiting: it spins, yields and then parks, and allocates nothing. */
final class BarrierWaiter {
  private final Seat seat;

  private final Pace pace;
  private final BooleanSupplier isOver;

  BarrierWaiter(Seat seat, BrokenState brokenState, Pace pace) {
    this.seat = seat;

    this.pace = pace;
    this.isOver = () -> seat.isReady() || brokenState.stops(seat.round);
  }

  /** Returns true if the seat's next step is ready, or soon becomes so. */
  boolean spin() {
    if (!seat.next().isWait()) {
      return true;
    }
    Phase phase = seat.awaited();
    int parity = seat.parity();
    for (int left = pace.spins(); phase.bit() == parity; left--) {
      if (left == 0) {
        return false;
      }
      Thread.onSpinWait();
    }
    return true;
  }

  /**
   * Returns true once the step is ready or a break stops it, and false if the time runs out first.
   *
   * @param start when the timeout began, by {@link System#nanoTime}
   */
  boolean await(long start, long timeoutNanos) throws InterruptedException {
    if (pace.parker().spinUntil(isOver, pace.spin(), remaining(start, timeoutNanos))) {
      return true;
    }
    Sleepers sleepers = seat.awaited().sleepers;
    sleepers.add(seat.rank);
    try {
      return park(start, timeoutNanos);
    } finally {
      sleepers.remove(seat.rank);
    }
  }

  /** {@link Parker#parkUntil} would need a deadline allocated. */
  private boolean park(long start, long timeoutNanos) throws InterruptedException {
    while (!isOver.getAsBoolean()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      long remaining = remaining(start, timeoutNanos);
      if (remaining <= 0 || !pace.parker().park(isOver, remaining)) {
        return isOver.getAsBoolean();
      }
    }
    return true;
  }

  private static long remaining(long start, long timeoutNanos) {
    return timeoutNanos == Deadline.FOREVER
        ? Deadline.FOREVER
        : timeoutNanos - (System.nanoTime() - start);
  }
}
