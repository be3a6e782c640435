package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Line;
import dev.fenceline.queues.Waiter;
import dev.fenceline.queues.Waiters;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The futures that wait for room in one queue. Each stands on a line of its own, and ends at the
 * first of two events: enough slots are consumed, or the queue begins to refuse work. Any thread
 * may call any method.
 *
 * <p>A thread makes the queue's instance, registers, and then looks whether the queue refuses. A
 * failing or closing thread stores that change, and then looks for the instance and its waiters. So
 * one of them sees the other.
 */
public final class RoomFutures {
  private final QueueState<?> queue;

  /** Their value is 1 while the queue refuses work. */
  private final Waiters onRefusal;

  RoomFutures(QueueState<?> queue) {
    this.queue = queue;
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
    return futureOf(lineForRoom(slots), () -> queue.closing.isOpen() ? queue.collectFailureOf(epoch) : queue.refusalIfClosed());
  }

  /** Runs a task on a helper thread at room or a refusal, or here if that has come already. */
  public Line runAtRoom(Runnable task) {
    return runAt(lineForRoom(1), task);
  }

  /** The same, at a refusal alone. Signalling either line ends that wait early. */
  public Line runAtRefusal(Runnable task) {
    return runAt(endingAtRefusal(Line.ofWork("the end of " + queue, queue.parker)), task);
  }

  /**
   * Reaches 1 at room or a refusal. It leads to a point in the queue, so that a callback which
   * holds that up cannot wait.
   */
  public Line lineForRoom(int slots) {
    long freed = queue.acceptedTail() - queue.capacity + slots;
    Line line =
        Line.behind("room in " + queue, new QueuePoint(queue, freed, null, null), queue.parker);
    endWith(line, queue.progress.consumed.whenReached(freed, () -> line.signal(1)));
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

  private long refusalValue() {
    return !queue.closing.isOpen() || queue.latestEpoch().hasFailed() ? 1 : 0;
  }

  private Line runAt(Line line, Runnable task) {
    CompletableFuture<?> unused = futureOf(line, () -> null).thenRun(task);
    return line;
  }

  /** A future that its user completes, as by a timeout, leaves no waiter behind either. */
  private CompletableFuture<@Nullable Void> futureOf(
      Line line, Supplier<@Nullable RuntimeException> failure) {
    CompletableFuture<@Nullable Void> future = queue.futures.futureOf(line, failure);
    CompletableFuture<?> unused = future.whenComplete((value, thrown) -> line.signal(1));
    return future;
  }

  private Line endingAtRefusal(Line line) {
    endWith(line, onRefusal.add(1, () -> line.signal(1)));
    return line;
  }

  private static void endWith(Line line, Waiter waiter) {
    line.at(1).whenSettling(waiter::cancel);
  }
}
