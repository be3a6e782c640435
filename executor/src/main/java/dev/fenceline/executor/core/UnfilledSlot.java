package dev.fenceline.executor.core;

import dev.fenceline.queues.Spin;

/**
 * Brings the dispatcher back to a shared queue's slot that it has found claimed and not yet filled.
 *
 * <p>The slot's producer tells the dispatcher, if that has stopped watching. But no barrier lies
 * between its store of a plain command and that check, so each of the two can miss the other. The
 * token's holder therefore never relies on being told:
 *
 * <ol>
 *   <li>It spins for as long as a store takes to arrive, which ends nearly all such races.
 *   <li>It then has a timer alert the queue, and again for as long as the slot stays empty.
 * </ol>
 *
 * <p>An abort or a loss ends the timer. Every queue is closed by then, so the timer's thread waits
 * for the last claimed slots and alerts their queues, as the last thing that it does.
 */
final class UnfilledSlot extends DelayedActions.Action {
  /** About a microsecond. */
  private static final int SPINS = 48;

  private final QueueState<?> queue;

  /** The last slot that was found empty. The token's holder's own. */
  private long position = -1;

  /**
   * Set by the token's holder as it starts the timer, and cleared by the timer before its alert.
   */
  private volatile boolean isTimerSet;

  UnfilledSlot(QueueState<?> queue) {
    this.queue = queue;
  }

  /**
   * The token's holder only, for an accepted slot that is empty. Returns true if it has been filled
   * by now. Otherwise the queue will be alerted later. Allocates nothing.
   */
  boolean awaitBriefly(long empty) {
    if (position != empty) {
      position = empty;
      Spin.backOff(SPINS);
      if (queue.slots.peek(empty) != null) {
        return true;
      }
    }
    if (!isTimerSet) {
      isTimerSet = true;
      queue.control().dispatcher.context.timer().add(this);
    }
    return false;
  }

  @Override
  public void run() {
    isTimerSet = false;
    queue.control().alert();
  }
}
