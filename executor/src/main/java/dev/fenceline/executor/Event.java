package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.MonitoredPoint;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.event.AllOf;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.event.StageEnd;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * An immutable point in a queue, on a {@link Timeline}, or at the end of a stage. One in a queue
 * covers that queue's earlier commands, waits, signals and callbacks, and all that those waits
 * cover. It succeeds when all of that has ended. A failure can come sooner: after a cancel, a
 * failed timeline, an abort, the watchdog, a lost device or a close that cannot drain. {@link
 * #settled} then tells when the work has ended.
 *
 * <p>Any thread may call any method. What the covered commands did happens-before every way of
 * learning that the event has completed.
 *
 * <p>Only {@code synchronize} blocks.
 */
public sealed class Event permits TimedEvent {
  /** The queue to dispatch soon when a thread waits, if the point lies in one. */
  private final @Nullable QueueControl<?> queue;

  private final Point point;

  Event(@Nullable QueueControl<?> queue, Point point) {
    this.queue = queue;
    this.point = point;
  }

  /**
   * An event that completes as the stage does, and fails if that completes exceptionally. The stage
   * counts as work in progress, so a close waits for it. One that comes from {@link
   * #toCompletableFuture} also covers that event's work.
   *
   * @param stage the work that the event stands for
   * @return the event
   */
  public static Event from(CompletionStage<?> stage) {
    StackSpace.require();
    return new Event(null, StageEnd.of(requireNonNull(stage, "stage is null")));
  }

  /**
   * An event that completes once all these have, of whatever executors. If any failed, it reports
   * the first of them in this order, with the others suppressed. With none, it is complete.
   *
   * @param events those to combine
   * @return the event
   */
  public static Event allOf(Event... events) {
    return allOf(Arrays.asList(requireNonNull(events, "events is null")));
  }

  /**
   * Like {@link #allOf(Event...)}.
   *
   * @param events those to combine
   * @return the event
   */
  public static Event allOf(Collection<? extends Event> events) {
    return new Event(
        null,
        new AllOf(
            requireNonNull(events, "events is null").stream()
                .map(event -> requireNonNull(event, "events contains null").point())));
  }

  /** {@return whether the event has succeeded or failed} Never blocks. */
  public boolean isComplete() {
    return point.isComplete();
  }

  /**
   * {@return what {@link #synchronize()} would throw, or empty if the event has succeeded or is not
   * complete} It never blocks, so a command may call it. Like a future, it observes the failure,
   * but is no barrier: under {@link ErrorPolicy#failAtBarrier} it gives the first failure with no
   * count, and leaves it for the barrier to throw.
   */
  public Optional<CommandFailedException> failure() {
    return point.isComplete() ? Optional.ofNullable(failureOf(point)) : Optional.empty();
  }

  /**
   * Blocks this thread, and no other, until the event completes. Claims no precedence.
   *
   * @throws CommandFailedException if something that it covers failed
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws IllegalStateException on a worker or device thread, or in a callback that it covers
   */
  public void synchronize() throws InterruptedException {
    await(Deadline.NEVER);
  }

  /**
   * Like {@link #synchronize()}, with a timeout. One of zero or less only looks, and is allowed on
   * any thread.
   *
   * @param timeout the longest to wait
   * @return true if the event has succeeded, or false if the time ran out
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws CommandFailedException if any of that work failed
   * @throws IllegalStateException with a positive timeout, where the call without one is refused
   */
  public boolean synchronize(Duration timeout) throws InterruptedException {
    return await(Deadline.after(timeout));
  }

  /**
   * {@return an event for the same point that never fails and is never early: it says when the
   * buffers of the covered commands may be reused} Once it is complete, no command or callback that
   * this event covers is running or will run, whatever was cancelled, aborted or skipped. That
   * reaches through waits, other executors and a timeline's queued signal.
   */
  public Event settled() {
    return new Event(queue, point.settled());
  }

  /**
   * {@return a new future that completes with this event, exceptionally with a {@link
   * CommandFailedException} if it fails} One queue's futures become done in queue order, and the
   * executor's close waits for them. Cancelling one detaches it, and affects no work.
   *
   * <p>It is never completed on a worker or device thread, so its continuations may block, even on
   * a later future. As with any future, a continuation that is added once it is done runs at once,
   * on the thread that adds it. Until the event is complete, {@code join} and {@code get} throw
   * {@link IllegalStateException} wherever {@link #synchronize()} does.
   */
  public CompletableFuture<@Nullable Void> toCompletableFuture() {
    StackSpace.require();
    return FutureCompleter.futureOf(
        point,
        leaf -> leaf instanceof MonitoredPoint inQueue ? inQueue.owner().futures() : null,
        Event::failureOf);
  }

  @Override
  public String toString() {
    String outcome = !isComplete() ? "pending" : point.failure() == null ? "succeeded" : "failed";
    return "Event[%s, %s]".formatted(point, outcome);
  }

  Point point() {
    return point;
  }

  /** The failure of a complete point, for a receiver that is not its queue's barrier. */
  static @Nullable CommandFailedException failureOf(Point point) {
    return point.failure() == null
        ? null
        : point.collectFailures(Failure::forDependant, CommandFailedException.FACTORY);
  }

  private boolean await(Deadline deadline) throws InterruptedException {
    StackSpace.require();
    BlockingRules.enterSynchronize(deadline);
    if (!(queue != null ? queue.await(point, deadline) : Awaiter.await(point, deadline))) {
      return false;
    }
    point.throwIfFailed(CommandFailedException.FACTORY);
    return true;
  }
}
