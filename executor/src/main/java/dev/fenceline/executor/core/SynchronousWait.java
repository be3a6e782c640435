package dev.fenceline.executor.core;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Uninterruptibly;
import org.jspecify.annotations.Nullable;

/**
 * The second half of a synchronous call: it waits for the call's slots, and throws their failure.
 * On a timed device it waits only until they are consumed, or the next would always be late.
 */
final class SynchronousWait {
  /** How often it looks whether the queue has come to a wait. */
  private static final long LOOK_NANOS = 1_000_000;

  private final QueueControl<?> control;
  private final QueueState<?> queue;
  private final Receipt receipt;

  SynchronousWait(QueueControl<?> control, Receipt receipt) {
    this.control = control;
    this.queue = control.state;
    this.receipt = receipt;
  }

  void await() {
    control.record(); // So that a range ends here, as a rule.
    QueuePoint end = new QueuePoint(queue, receipt.end(), receipt.epoch(), null);
    if (Role.holdsUp(end)) {
      return;
    }
    Uninterruptibly.await(
        () -> {
          while (!isHeld() && !control.awaitConsumed(end, Deadline.afterNanos(LOOK_NANOS))) {}
        });
    if (end.isConsumed()) {
      end.throwIfFailed(queue.exceptions);
      throwIfOwn(receipt.failureCount(), end);
      throwIfOwn(queue.faults.openFailureCount(), end);
    }
  }

  /** Whether something is in the way that this very thread may be the one to end. */
  private boolean isHeld() {
    return queue
        .directives
        .pending()
        .takeWhile(placed -> placed.position() < receipt.end())
        .anyMatch(this::isInTheWay);
  }

  private boolean isInTheWay(Placed placed) {
    if (placed.directive() instanceof Callback callback && !callback.isNeglected()) {
      return false;
    }
    if (placed.directive() instanceof CompoundStep && !queue.settings.is(Mode.TIMED)) {
      return false;
    }
    return !queue.control().obstaclesTo(placed).isEmpty();
  }

  /**
   * A shared queue's count may also have the failures of other threads, which are not this call's
   * to throw.
   */
  private void throwIfOwn(@Nullable FailureCount failureCount, QueuePoint end) {
    Failure first = failureCount == null ? null : failureCount.firstBefore(receipt.end());
    if (first != null && (queue.sharedRing == null || first.position() >= receipt.start())) {
      throw end.collect(first, queue.exceptions);
    }
  }
}
