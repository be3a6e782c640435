package dev.fenceline.executor.core;

import dev.fenceline.queues.PaddedLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares a hardware queue by time, on a device whose own thread fetches its work. Nothing is
 * committed to such a device ahead of time. It has one range at a time, called a slice, and may end
 * that slice between any two commands.
 *
 * <pre>
 *   offered --(all taken)------------------&gt; retired
 *      |  ^                                    ^
 *  (time is up)                                |
 *      v  | (its queue's next turn)            |
 *    paused --(cancelled, aborted or failed)---+
 * </pre>
 *
 * <p>A paused slice has settled what it ran. The rest stays first among its queue's ranges in
 * flight, so no position ever moves back. The device gives its grant back before it pauses, and
 * does not pause if a cancel or an abort has frozen that grant.
 *
 * <p>Reading the clock costs as much as a short command. So the device reads it after each command
 * only while an <em>urgent</em> queue waits, and otherwise once for each grant. Every waiting queue
 * is urgent, except one that has had a turn since it became ready, and still has a long backlog.
 */
final class TimeSlicer<C> {
  /** With the command that overruns it, this stays within two commands or 20 µs. */
  private static final long URGENT_NANOS = 10_000;

  private static final long RELAXED_NANOS = 100_000;
  private static final long QUICK_GRANT_NANOS = 2_000;
  private static final int LARGEST_GRANT = 64;

  /** A queue with this many commands left cares for throughput more than for its next turn. */
  private static final int LONG_BACKLOG = 64;

  private final LongSupplier clock;

  /**
   * One if an urgent queue waits, and otherwise zero. An arriving producer sets it after it has
   * added its queue to the arrivals, and the token's holder clears it before it reads those. So one
   * of the two leaves it set. The device reads it between commands.
   */
  final PaddedLong urgent = new PaddedLong(0);

  // The token's holder's own.
  private @Nullable Range<C> running;
  private int urgentQueues;

  TimeSlicer(LongSupplier clock) {
    this.clock = clock;
  }

  /** Any thread. */
  void requestYield() {
    if (urgent.get() == 0) {
      urgent.set(1);
    }
  }

  /** For the device. */
  boolean isYieldRequested() {
    return urgent.get() != 0;
  }

  /** For the device. */
  long now() {
    return clock.getAsLong();
  }

  /** For the device: whether a slice that has lasted this long should pause. */
  boolean isTimeUp(long nanos) {
    return nanos >= (isYieldRequested() ? URGENT_NANOS : RELAXED_NANOS);
  }

  /** A slice starts with a grant of one command. Its grants grow only while they are quick. */
  static int nextGrant(int last, long nanosOfLast) {
    if (nanosOfLast < QUICK_GRANT_NANOS) {
      return Math.min(LARGEST_GRANT, 4 * last);
    }
    return nanosOfLast < URGENT_NANOS ? last : 1;
  }

  /**
   * The slice that the device has, or null. This method and those below are for the token's holder.
   */
  @Nullable Range<C> running() {
    return running;
  }

  void onOffered(Range<C> slice) {
    running = slice;
    slice.scheduled().dispatchState().hasHadATurn = true;
  }

  void onReturned(Range<C> range) {
    if (running == range) {
      running = null;
    }
  }

  /** Notes whether a queue is now waiting for a turn. */
  void setWaiting(ScheduledQueue<C> scheduled, boolean isWaiting) {
    DispatchState<C> dispatchState = scheduled.dispatchState();
    boolean isUrgent =
        isWaiting
            && (!dispatchState.hasHadATurn || dispatchState.submitter.backlog() < LONG_BACKLOG);
    if (dispatchState.isUrgent != isUrgent) {
      dispatchState.isUrgent = isUrgent;
      urgentQueues += isUrgent ? 1 : -1;
    }
  }

  /**
   * Tells the device whether an urgent queue waits. The caller must look for arrivals afterwards.
   */
  void publish() {
    Range<C> slice = running;
    if (slice == null) {
      return;
    }
    if (urgentQueues > (slice.scheduled().dispatchState().isUrgent ? 1 : 0)) {
      requestYield();
    } else if (isYieldRequested()) {
      urgent.set(0);
    }
  }
}
