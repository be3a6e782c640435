package dev.fenceline.executor.queue;

import dev.fenceline.executor.state.Entry;
import dev.fenceline.executor.state.QueuePoint;
import dev.fenceline.executor.state.QueueSettings.Mode;
import dev.fenceline.executor.thread.Role;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Uninterruptibly;
import org.jspecify.annotations.Nullable;

/** Adds the debugging options to another producer, which then pays nothing for them. */
final class DebugProducer<C> extends Producer<C> {
  /** How often a synchronous call looks whether the queue has come to a wait. */
  private static final long LOOK_NANOS = 1_000_000;

  private final Producer<C> inner;
  private final QueueControl<C> control;

  DebugProducer(Producer<C> inner, QueueControl<C> control) {
    super(control.state);
    this.inner = inner;
    this.control = control;
  }

  @Override
  public void handOver() {
    inner.handOver();
  }

  @Override
  @Nullable Receipt tryAdd(Entry<C> entry) {
    return inner.tryAdd(located(entry));
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    return inner.add(located(entry), deadline);
  }

  /** In synchronous mode, finishes the slots and throws their failure. */
  @Override
  void afterAdding(Receipt receipt) {
    if (!queue.settings.is(Mode.SYNCHRONOUS) || Role.isService()) {
      return;
    }
    QueuePoint point = control.record();
    Uninterruptibly.await(
        () -> {
          while (!isHeldBefore(receipt.end(), point)
              && !control.await(point, Deadline.afterNanos(LOOK_NANOS))) {}
        });
    if (point.isComplete()) {
      point.throwIfFailed();
    }
  }

  private Entry<C> located(Entry<C> entry) {
    return queue.settings.is(Mode.RECORDS_SITES) ? entry.withThisSite() : entry;
  }

  /**
   * Whether a wait or a callback is in the way, which this very thread may be the one to end. One
   * that another producer has added behind these slots counts once they have settled.
   */
  private boolean isHeldBefore(long end, QueuePoint point) {
    long limit = queue.progress.settled.get() >= end ? point.position : end;
    return queue
        .directives
        .pending()
        .takeWhile(placed -> placed.position() < limit)
        .anyMatch(placed -> !queue.obstaclesTo(placed).isEmpty());
  }
}
