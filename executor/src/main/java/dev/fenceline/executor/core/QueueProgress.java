package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.trace.HardwareQueueMeter;
import dev.fenceline.executor.trace.LatencyLog;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Seal;
import org.jspecify.annotations.Nullable;

/**
 * How far a queue has settled, and who waits for that. An event normally completes as it settles.
 * An abort or a lost device terminates the queue: then unsettled events complete at once, in
 * failure, and settle whenever their commands really end.
 */
public final class QueueProgress {
  public final Counter settled;

  /** Raised just before {@link #settled}, for whatever must be in place once that is seen. */
  final Counter settling;

  /**
   * The slots before this are empty and may be reused. Only on a timed device does it run ahead of
   * {@link #settled}; on any other it is that same counter.
   */
  final Counter consumed;

  /** Fixes which events had settled before the termination, so that no outcome ever changes. */
  private final Seal terminatedAt;

  /**
   * Written by the terminating thread before it closes the seal. All such threads pass one fault.
   */
  private volatile @Nullable Fault fault;

  // The token's holder writes both, before it settles the commands that they count.
  private volatile long skipped;
  private volatile long inDoubt;

  private final @Nullable LatencyLog latencies;

  private final HardwareQueueMeter totals;

  QueueProgress(
      long firstPosition,
      boolean timed,
      @Nullable LatencyLog latencies,
      HardwareQueueMeter totals) {
    this.totals = totals;
    this.latencies = latencies;
    settled = new Counter(firstPosition);
    settling = new Counter(firstPosition);
    consumed = timed ? new Counter(firstPosition) : settled;
    terminatedAt = new Seal(settled);
  }

  /** The token's holder only. */
  void settle(long position) {
    consume(position);
    settling.advanceTo(position);
    countFinished(position);
    settled.advanceTo(position);
  }

  /** After {@link #settling} has risen, from which a reader of the totals counts what is left. */
  private void countFinished(long end) {
    totals.countFinished(end - settled.get());
  }

  /** The token's holder only. It frees the slots only if the device is timed. */
  void consume(long position) {
    if (latencies != null) {
      latencies.onFreed(position, System.nanoTime());
    }
    if (isTimed() && position > consumed.get()) {
      consumed.advanceTo(position);
    }
  }

  /** Any thread, after a change that may complete events which have not settled. */
  void review() {
    settled.review();
    if (isTimed()) {
      consumed.review();
    }
  }

  /** Any thread. Completes every event. */
  void terminate(Fault cause) {
    fault = cause;
    terminatedAt.close();
    review();
  }

  public @Nullable Fault termination() {
    return terminatedAt.isOpen() ? null : fault;
  }

  /**
   * Events beyond this point fail with the termination. {@code Long.MAX_VALUE} if there is none.
   */
  long terminatedAt() {
    return terminatedAt.limit();
  }

  public int waiterCount() {
    return settled.waiterCount()
        + settling.waiterCount()
        + (isTimed() ? consumed.waiterCount() : 0);
  }

  public long skipped() {
    return skipped;
  }

  public long inDoubt() {
    return inDoubt;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
  void countSkipped(long count) {
    skipped += count;
    totals.skipped.addAndGet(count);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
  void countInDoubt(long count) {
    inDoubt += count;
    totals.inDoubt.addAndGet(count);
  }

  private boolean isTimed() {
    return consumed != settled;
  }
}
