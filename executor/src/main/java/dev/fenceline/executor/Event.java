package dev.fenceline.executor;

import dev.fenceline.executor.queue.Blocking;
import dev.fenceline.executor.queue.Futures;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.Point;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An immutable point in a queue. It covers that queue's earlier commands and waits, and all that
 * those waits cover. It completes when nothing that it covers can still run, and only an abort or a
 * lost device fails it sooner.
 *
 * <p>Any thread may call any method. What the covered commands did happens-before every way of
 * learning that the event has completed.
 */
public final class Event {
  private final QueueControl<?> queue;
  private final Point point;

  Event(QueueControl<?> queue, Point point) {
    this.queue = queue;
    this.point = point;
  }

  /** Whether the event has succeeded or failed. Never blocks. */
  public boolean isComplete() {
    return point.isComplete();
  }

  /**
   * Blocks this thread, and no other, until the event completes. Claims no precedence.
   *
   * @throws CommandFailedException if something that it covers failed
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws IllegalStateException on a worker or device thread
   */
  public void synchronize() throws InterruptedException {
    await(Deadline.NEVER);
  }

  /**
   * Like {@link #synchronize()}, with a timeout. One of zero or less only looks, and is allowed on
   * any thread.
   *
   * @return true if the event has succeeded, or false if the time ran out
   */
  public boolean synchronize(Duration timeout) throws InterruptedException {
    return await(Deadline.after(timeout));
  }

  /**
   * An event for the same point that never fails and is never early: it says when the buffers of
   * the covered commands may be reused.
   */
  public Event settled() {
    return new Event(queue, point.ignoringFailure());
  }

  /**
   * A new future that completes with this event, exceptionally with a {@link
   * CommandFailedException} if it fails. It is never completed on a worker or device thread, so its
   * continuations may block. Cancelling it detaches it, and affects no work.
   */
  public CompletableFuture<@Nullable Void> toCompletableFuture() {
    return Futures.of(point);
  }

  @Override
  public String toString() {
    String outcome = !isComplete() ? "pending" : point.failure() == null ? "succeeded" : "failed";
    return "Event[%s, position %d, %s]".formatted(point.queue, point.position, outcome);
  }

  Point point() {
    return point;
  }

  private boolean await(Deadline deadline) throws InterruptedException {
    Blocking.enterSynchronize(deadline);
    if (!queue.await(point, deadline)) {
      return false;
    }
    point.throwIfFailed();
    return true;
  }
}
