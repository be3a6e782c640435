package dev.fenceline.executor.core;

import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.MpscStack;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Takes back the ranges that a device has consumed or completed, and keeps them for reuse. */
final class Returns<C> {
  private static final int POOL_LIMIT = 1024;

  private final LongSupplier clock;
  private final TimeSlicer<C> slicer;
  private final MpscStack<Range.Notice<C>> posted = new MpscStack<>();

  // The token's holder's own.
  private final IntrusiveList<Range.Notice<C>> taken = new IntrusiveList<>();
  private final ArrayDeque<Range<C>> pool = new ArrayDeque<>();
  private long lastReturnAt;

  Returns(LongSupplier clock, TimeSlicer<C> slicer) {
    this.slicer = slicer;
    this.clock = clock;
    this.lastReturnAt = clock.getAsLong();
  }

  /** Any thread. Its compare-and-set publishes what the range's commands did. */
  void post(Range.Notice<C> notice) {
    posted.push(notice);
  }

  /**
   * Settles what the posted notices allow, refunds their credits, and names each queue concerned.
   */
  void takeIn(Consumer<ScheduledQueue<C>> concerned) {
    posted.drainTo(taken);
    if (taken.isEmpty()) {
      return;
    }
    long now = clock.getAsLong();
    for (Range.Notice<C> notice = taken.poll(); notice != null; notice = taken.poll()) {
      Range<C> range = notice.range;
      ScheduledQueue<C> scheduled = range.scheduled();
      // The device turned to this range when it got it, or when it was done with the one before.
      long serviceNanos = Math.min(now - range.offeredAt, now - lastReturnAt);
      if (range.isTimestamp() || scheduled.isSliced()) {
        scheduled.dispatchState().window.refundUnmeasured(range.takeCredits());
      } else {
        scheduled.dispatchState().window.refund(range.takeCredits(), serviceNanos, now);
      }
      scheduled.dispatchState().inFlight.onConsumed(range);
      if (notice.completed) {
        slicer.onReturned(range);
        scheduled.dispatchState().inFlight.onCompleted(range);
      }
      concerned.accept(scheduled);
    }
    lastReturnAt = now;
  }

  Range<C> obtain() {
    Range<C> range = pool.pollLast();
    return range != null ? range : new Range<>();
  }

  void recycle(Range<C> range) {
    range.clear();
    if (pool.size() < POOL_LIMIT) {
      pool.addLast(range);
    }
  }
}
