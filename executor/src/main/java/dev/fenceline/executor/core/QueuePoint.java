package dev.fenceline.executor.core;

import dev.fenceline.executor.event.CoveredWork;
import dev.fenceline.executor.event.Dependency;
import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.executor.trace.Mark;
import dev.fenceline.executor.trace.Meter;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Waiter;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A point in a queue, which covers the slots before it. */
public final class QueuePoint implements MonitoredPoint {
  public final QueueState<?> queue;
  public final long position;

  /** Null for a point that ignores failures. */
  private final @Nullable Epoch epoch;

  /** Null also if the queue keeps none. */
  private final @Nullable FailureCount failureCount;

  /**
   * The dropped sources that it covers. Null for a point that covers only its own queue's slots.
   */
  private final @Nullable WaitSources sources;

  QueuePoint(
      QueueState<?> queue,
      long position,
      @Nullable Epoch epoch,
      @Nullable FailureCount failureCount) {
    this(queue, position, epoch, failureCount, epoch == null ? null : epoch.sources);
  }

  private QueuePoint(
      QueueState<?> queue,
      long position,
      @Nullable Epoch epoch,
      @Nullable FailureCount failureCount,
      @Nullable WaitSources sources) {
    this.sources = sources;
    this.queue = queue;
    this.position = position;
    this.epoch = epoch;
    this.failureCount = failureCount;
  }

  @Override
  public Monitored owner() {
    return queue.control();
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public boolean mayFail() {
    return epoch != null;
  }

  @Override
  public boolean isSkipping() {
    return queue.epochAt(queue.progress.settled.get()).hasFailed();
  }

  @Override
  public boolean isRunByCurrentThread() {
    return queue.ring.scheduled().dispatcher.hasBorrowedCurrentThread();
  }

  @Override
  public QueuePoint ignoringFailure() {
    return new QueuePoint(queue, position, null, null, sources);
  }

  /** Every wait that is passed asks this, so the usual answer allocates nothing. */
  @Override
  public boolean isOver() {
    return isSettled() && (sources == null || sources.isEmpty() || MonitoredPoint.super.isOver());
  }

  @Override
  public Stream<CoveredWork> workLeftBehind() {
    return sources == null ? Stream.empty() : sources.before(position);
  }

  @Override
  public Dependency.Reader dependencies() {
    return new DependencyReader(queue, sources);
  }

  @Override
  public boolean isDelayedBySpinning() {
    return queue.control().dispatcher.sharesHostCores;
  }

  @Override
  public Object dependencyKey() {
    return sources == null ? queue.identity : sources;
  }

  @Override
  public AtomicReference<@Nullable Object> futureOrder() {
    return queue.futureOrder;
  }

  @Override
  public boolean isSettled() {
    return queue.progress.settled.get() >= position;
  }

  @Override
  public boolean isSettling() {
    return queue.progress.settling.get() >= position;
  }

  @Override
  public boolean isComplete() {
    return isSettled() || isFailedEarly();
  }

  @Override
  public Waiter whenSettling(Runnable action) {
    return queue.progress.settling.whenReached(position, action);
  }

  @Override
  public Waiter whenSettled(Runnable action) {
    return queue.progress.settled.whenReached(position, action);
  }

  @Override
  public Waiter whenComplete(Runnable action) {
    return queue.progress.settled.whenReached(position, this, action);
  }

  /** Whether the device has accepted or failed all that this covers, or it is complete. */
  boolean isConsumed() {
    return queue.progress.consumed.get() >= position || isFailedEarly();
  }

  Waiter whenConsumed(Runnable action) {
    return queue.progress.consumed.whenReached(position, this, action);
  }

  @Override
  public @Nullable Failure failure() {
    if (epoch == null) {
      return null;
    }
    Failure failure =
        position > queue.progress.terminatedAt()
            ? queue.termination()
            : epoch.failureBefore(position);
    return failure == null && failureCount != null ? failureCount.firstBefore(position) : failure;
  }

  /** The final outcome, for a device that knows all covered commands to be over, settled or not. */
  @Nullable Failure failureOnceRun() {
    if (epoch != null) {
      epoch.confirmUpTo(position);
    }
    return failure();
  }

  @Override
  public <X extends RuntimeException> X collect(Failure failure, ExceptionFactory<X> exceptions) {
    if (!FailureCount.closeAt(failure) && epoch != null) {
      queue.markTold(epoch, failure);
    }
    return failure.collect(queue.name, exceptions);
  }

  @Override
  public boolean coversWork() {
    return true;
  }

  @Override
  public Mark mark() {
    return new Mark(queue.identity, "queue", queue.name, position);
  }

  @Override
  public Meter meter() {
    return queue.meter;
  }

  @Override
  public Parker parker() {
    return queue.parker;
  }

  @Override
  public String toString() {
    return queue + ", position " + position;
  }

  private boolean isFailedEarly() {
    return epoch != null
        && (queue.progress.termination() != null
            || ((epoch.isAbandoned() || position <= queue.abandonedThrough)
                && epoch.failureBefore(position) != null));
  }
}
