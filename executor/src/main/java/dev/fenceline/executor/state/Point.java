package dev.fenceline.executor.state;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Waiter;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A point in a queue, which covers the slots before it. It never changes, and neither does its
 * outcome once it is complete. As a condition, it is true when complete.
 */
public final class Point implements BooleanSupplier {
  public final QueueState<?> queue;
  public final long position;

  /** Null for a point that ignores failures. */
  private final @Nullable Epoch epoch;

  public Point(QueueState<?> queue, long position, @Nullable Epoch epoch) {
    this.queue = queue;
    this.position = position;
    this.epoch = epoch;
  }

  /** The same point, completing only as it settles, and never in failure. */
  public Point ignoringFailure() {
    return new Point(queue, position, null);
  }

  public boolean isSettled() {
    return queue.progress.settled.get() >= position;
  }

  public boolean isComplete() {
    return isSettled() || (epoch != null && queue.progress.doom() != null);
  }

  @Override
  public boolean getAsBoolean() {
    return isComplete();
  }

  public Waiter whenComplete(Runnable action) {
    return epoch == null
        ? queue.progress.settled.whenReached(position, action)
        : queue.progress.whenComplete(position, action);
  }

  /** Final once the point is complete. Until then, null only means that nothing has failed yet. */
  public @Nullable Failure failure() {
    if (epoch == null) {
      return null;
    }
    return position > queue.progress.doomedAt() ? queue.doom() : epoch.failureBefore(position);
  }

  /** Tells the current thread the outcome of a complete point. */
  public void throwIfFailed() {
    Failure failure = failure();
    if (failure != null) {
      markSeen();
      throw failure.collect(queue.name);
    }
  }

  /** The final outcome, for a device that knows all covered commands to be over, settled or not. */
  public @Nullable Failure failureOnceRun() {
    if (epoch != null) {
      epoch.commit(position);
    }
    return failure();
  }

  /** Notes that the current thread is being told of this point's failure. */
  public void markSeen() {
    if (epoch != null && queue.owner.isCurrentThread()) {
      epoch.markSeenByOwner();
    }
  }
}
