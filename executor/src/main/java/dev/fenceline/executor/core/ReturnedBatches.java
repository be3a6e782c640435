package dev.fenceline.executor.core;

import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.MpscStack;
import java.util.ArrayDeque;
import java.util.function.LongSupplier;

/** Takes back the batches that a driver has consumed or completed, and keeps them for reuse. */
final class ReturnedBatches<C> {
  private static final int POOL_LIMIT = 1024;

  private final DriverFeeder<C> feeder;
  private final LongSupplier clock;
  private final MpscStack<DriverBatch.Notice<C>> posted = new MpscStack<>();

  // The token's holder's own.
  private final IntrusiveList<DriverBatch.Notice<C>> taken = new IntrusiveList<>();
  private final ArrayDeque<DriverBatch<C>> pool = new ArrayDeque<>();
  private long lastReturnAt;

  ReturnedBatches(DriverFeeder<C> feeder) {
    this.feeder = feeder;
    this.clock = feeder.context.clock();
    this.lastReturnAt = clock.getAsLong();
  }

  /** Any thread. Its compare-and-set publishes what the batch's commands did. */
  void post(DriverBatch.Notice<C> notice) {
    posted.push(notice);
  }

  /** Settles what the posted notices allow, and refunds their credits. */
  void takeIn() {
    posted.drainTo(taken);
    if (taken.isEmpty()) {
      return;
    }
    long now = clock.getAsLong();
    for (DriverBatch.Notice<C> notice = taken.poll(); notice != null; notice = taken.poll()) {
      DriverBatch<C> batch = notice.batch;
      DriverQueue<C> queue = batch.owner();
      // The device turned to this batch when it got it, or when it was done with the one before.
      long serviceNanos = Math.min(now - batch.offeredAt, now - lastReturnAt);
      if (batch.isTimestamp()) {
        queue.window().refundUnmeasured(batch.takeCredits());
      } else {
        queue.window().refund(batch.takeCredits(), serviceNanos, now);
      }
      queue.inFlight().onConsumed(batch);
      if (notice.completed) {
        queue.inFlight().onCompleted(batch);
      }
      feeder.onReturn(queue);
    }
    lastReturnAt = now;
  }

  DriverBatch<C> obtain() {
    DriverBatch<C> batch = pool.pollLast();
    return batch != null ? batch : new DriverBatch<>(feeder);
  }

  void recycle(DriverBatch<C> batch) {
    batch.clear();
    if (pool.size() < POOL_LIMIT) {
      pool.addLast(batch);
    }
  }
}
