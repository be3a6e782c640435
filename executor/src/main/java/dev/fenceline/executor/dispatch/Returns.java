package dev.fenceline.executor.dispatch;

import dev.fenceline.queues.Chain;
import dev.fenceline.queues.Pile;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Takes back the ranges that a device has consumed or completed, and keeps them for reuse. */
final class Returns<C> {
  private static final int POOL_LIMIT = 1024;

  private final LongSupplier clock;
  private final TimeSlicer<C> slicer;
  private final Pile<Range.Notice<C>> posted = new Pile<>();

  // The token's holder's own.
  private final Chain<Range.Notice<C>> taken = new Chain<>();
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
   * Settles what the posted notices allow, refunds their credits, and names each feed concerned.
   */
  void takeIn(Consumer<Feed<C>> concerned) {
    posted.drainTo(taken);
    if (taken.isEmpty()) {
      return;
    }
    long now = clock.getAsLong();
    for (Range.Notice<C> notice = taken.poll(); notice != null; notice = taken.poll()) {
      Range<C> range = notice.range;
      Feed<C> feed = range.feed();
      // The device turned to this range when it got it, or when it was done with the one before.
      long serviceNanos = Math.min(now - range.offeredAt, now - lastReturnAt);
      if (range.isTimestamp() || feed.isSliced()) {
        feed.desk().window.refundUnmeasured(range.takeCredits());
      } else {
        feed.desk().window.refund(range.takeCredits(), serviceNanos, now);
      }
      feed.desk().inFlight.onConsumed(range);
      if (notice.completed) {
        slicer.onReturned(range);
        feed.desk().inFlight.onCompleted(range);
      }
      concerned.accept(feed);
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
