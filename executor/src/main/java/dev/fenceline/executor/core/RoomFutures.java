package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.EventFuture;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.FutureFailure;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.Waiter;
import dev.fenceline.queues.Waiters;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The futures that wait for room in one queue, or for its end. Each stands on a line of its own,
 * and ends at the first of two events: enough slots are consumed, or the queue begins to refuse
 * work. Any thread may call any method.
 *
 * <p>A thread makes the queue's instance, registers, and then looks whether the queue refuses. A
 * failing or closing thread stores that change, and then looks for the instance and its waiters. So
 * one of them sees the other.
 */
public final class RoomFutures {
  private static final long CLOSED = 1;
  private static final long FAILED = 2;

  /** Kept here, so that a queue with no subscriber needs no memory for them. */
  public final OpenStreams streams;

  private final QueueState<?> queue;

  /** Their value is {@link #CLOSED} or {@link #FAILED} while the queue refuses work. */
  private final Waiters onRefusal;

  RoomFutures(QueueState<?> queue) {
    this.queue = queue;
    this.streams = new OpenStreams(queue);
    this.onRefusal = new Waiters(this::refusalValue);
  }

  /** The future fails with what an enqueue would throw, if the queue refuses work by then. */
  public CompletableFuture<@Nullable Void> whenRoom(int slots) {
    if (slots < 1 || slots > queue.capacity) {
      throw new IllegalArgumentException(
          "%s cannot have room for %d slots: ask for 1 to %d, or raise its capacity"
              .formatted(queue, slots, queue.capacity));
    }
    Epoch epoch = queue.latestEpoch(); // A reset must not turn its failure into a success.
    Line line = lineForRoom(slots);
    CompletableFuture<@Nullable Void> future =
        queue.futures.futureForProducer(
            line,
            queue.futures.isCalledFromInside(),
            () -> queue.closing.isOpen() ? queue.futureFailureOf(epoch) : closedFailure());
    return endingWith(future, line);
  }

  /** The future fails as soon as the queue does, and otherwise ends with its last work. */
  public CompletableFuture<@Nullable Void> completion(
      Function<Point, @Nullable RuntimeException> failureOf) {
    Epoch epoch = queue.latestEpoch();
    Line line = Line.behind("the end of " + queue, queue.endlessPoint(), queue.parker);
    Runnable end = () -> line.signal(1);
    AtomicReference<@Nullable QueuePoint> last = new AtomicReference<>();
    Runnable followLastWork =
        () -> {
          QueuePoint point = queue.control().record();
          line.moveBehind(point);
          if (queue.closing.isOpen()) {
            end.run(); // It has failed, whether or not it has been reset since.
            return;
          }
          last.set(point);
          endWith(line, point.whenSettling(end));
          endWith(line, onRefusal.add(FAILED, epoch::hasFailed, end));
        };
    endWith(line, onRefusal.add(CLOSED, epoch::hasFailed, followLastWork));
    CompletableFuture<@Nullable Void> future =
        queue.futures.futureOf(
            line,
            () -> {
              QueuePoint point = last.get();
              FutureFailure failure =
                  point == null ? null : FutureFailure.ofPoint(failureOf.apply(point), point);
              return failure != null ? failure : queue.futureFailureOf(epoch);
            });
    // If its user completes it, an event made from it waits only for the work so far.
    Runnable endEarly =
        () -> {
          if (line.value() == 0) {
            line.moveBehind(queue.control().record());
            end.run();
          }
        };
    EventFuture.attachFirst(future, () -> FutureCompleter.runAfter(future, endEarly));
    return future;
  }

  /**
   * Runs a task on a helper thread at room or a refusal, or here if that has come already. A drain
   * waits for it.
   */
  public Line runAtRoom(int slots, Runnable task) {
    Line line = lineForRoom(slots);
    FutureCompleter.runAfter(
        queue.futures.futureForProducer(line, /* isInside= */ true, () -> null), task);
    return line;
  }

  /**
   * The same at a refusal alone, for which no drain waits. Signalling either line ends that wait
   * early.
   */
  public Line runAtRefusal(Runnable task) {
    Line line = endingAtRefusal(Line.ofWork("the end of " + queue, queue.parker));
    FutureCompleter.runAfter(
        queue.futures.futureForProducer(line, /* isInside= */ false, () -> null), task);
    return line;
  }

  /**
   * Reaches 1 at room or a refusal. It leads to a point in the queue, so that a callback which
   * holds that up cannot wait.
   */
  public Line lineForRoom(int slots) {
    long freed = queue.acceptedTail() - queue.capacity + slots;
    Line line =
        Line.behind("room in " + queue, new QueuePoint(queue, freed, null, null), queue.parker);
    Runnable awaitSlots =
        () -> endWith(line, queue.progress.consumed.whenReached(freed, () -> line.signal(1)));
    if (queue.hasSubmissions() && queue.commandFutures().isBehind(queue.capacity)) {
      endWith(line, queue.commandFutures().whenCaughtUp(queue.capacity, awaitSlots));
    } else {
      awaitSlots.run();
    }
    return endingAtRefusal(line);
  }

  /** How many slots are free now. */
  public int freeSlots() {
    long consumed = queue.progress.consumed.get();
    return (int)
        Math.max(0, Math.min(queue.capacity, consumed + queue.capacity - queue.acceptedTail()));
  }

  /** Any thread, after a volatile store that closed or failed the queue. */
  void onDisturbed() {
    onRefusal.release(refusalValue());
  }

  /** A lost device is the only failure among a closed queue's refusals, and is logged anyway. */
  private FutureFailure closedFailure() {
    return new FutureFailure(requireNonNull(queue.refusalIfClosed()), /* needsLog= */ false);
  }

  private long refusalValue() {
    if (queue.latestEpoch().hasFailed()) {
      return FAILED;
    }
    return queue.closing.isOpen() ? 0 : CLOSED;
  }

  /** A future that its user completes, as by a timeout, leaves no waiter behind either. */
  private static CompletableFuture<@Nullable Void> endingWith(
      CompletableFuture<@Nullable Void> future, Line line) {
    FutureCompleter.runAfter(future, () -> line.signal(1));
    return future;
  }

  private Line endingAtRefusal(Line line) {
    endWith(line, onRefusal.add(CLOSED, () -> line.signal(1)));
    return line;
  }

  private static void endWith(Line line, Waiter waiter) {
    line.at(1).whenSettling(waiter::cancel);
  }
}
