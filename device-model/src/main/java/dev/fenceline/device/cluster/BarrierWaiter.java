package dev.fenceline.device.cluster;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import java.util.function.BooleanSupplier;

/** One member's waiting: it spins, yields and then parks, and allocates nothing. */
final class BarrierWaiter {
  private final MemberState memberState;

  private final WaitSettings waitSettings;
  private final BooleanSupplier isOver;

  BarrierWaiter(MemberState memberState, BrokenState brokenState, WaitSettings waitSettings) {
    this.memberState = memberState;
    this.waitSettings = waitSettings;
    this.isOver = () -> memberState.isReady() || brokenState.stops(memberState.round);
  }

  /** Returns true if the member's next step is ready, or soon becomes so. */
  boolean spin() {
    if (!memberState.next().isWait()) {
      return true;
    }
    Phase phase = memberState.awaited();
    int parity = memberState.parity();
    for (int left = waitSettings.spins(); phase.bit() == parity; left--) {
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
    if (waitSettings
        .parker()
        .spinUntil(isOver, waitSettings.spin(), remaining(start, timeoutNanos))) {
      return true;
    }
    ParkedMembers parkedMembers = memberState.awaited().parkedMembers;
    parkedMembers.add(memberState.rank);
    try {
      return park(start, timeoutNanos);
    } finally {
      parkedMembers.remove(memberState.rank);
    }
  }

  /** {@link Parker#parkUntil} would need a deadline allocated. */
  private boolean park(long start, long timeoutNanos) throws InterruptedException {
    while (!isOver.getAsBoolean()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      long remaining = remaining(start, timeoutNanos);
      if (remaining <= 0 || !waitSettings.parker().park(isOver, remaining)) {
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
