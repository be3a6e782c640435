package dev.fenceline.executor.keyed;

import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.CommandCompletion;
import dev.fenceline.executor.event.CommandFutures;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.event.Relay;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Waiter;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of a submitted task. The lock's holder <em>decides</em> its outcome, and gives it the
 * next value of a line. Helpers then complete the futures in that order and in batches, as they do
 * those of a queue's commands.
 */
final class TaskFuture<T extends @Nullable Object> extends CommandCompletion<T> {
  private final Order order;

  /** So that a device's thread never has to start the relay's. */
  private final Relay.Reservation keepAlive;

  /** The producer writes it, and a helper clears it once the future is done. */
  private volatile @Nullable Supplier<T> value;

  /** The producer writes these two, and the lock's holder clears them once the task has settled. */
  private volatile @Nullable KeyScheduler scheduler;

  @Nullable Task task;

  /** Set by the task's thread, before it takes the lock, if it left the task out. */
  boolean wasSkipped;

  // The lock's holder writes these four. The listing of the future publishes them to the helpers.
  private boolean isDecided;
  private @Nullable Throwable thrown;
  private @Nullable Failure stop;
  private String keyName = "";

  TaskFuture(KeyScheduler scheduler, Order order, Supplier<T> value) {
    super(order.completer);
    this.scheduler = scheduler;
    this.order = order;
    this.value = value;
    this.keepAlive = order.completer.relay.reserve();
  }

  /** For the producer, if the task was not added. */
  void onRefused() {
    keepAlive.giveUp();
  }

  /**
   * The lock's holder only. Returns false if the outcome was decided already. No close may know of
   * the fault.
   */
  boolean tryFail(String key, Fault own) {
    if (isDecided) {
      return false;
    }
    owe(Failure.of(key, own));
    thrown = own.cause();
    decide();
    return true;
  }

  /** The lock's holder only: the key has stopped before the task could end. */
  void skip(Failure failure, String key) {
    if (!isDecided) {
      if (!isWithdrawn()) {
        reserve(failure);
        stop = failure;
        keyName = key;
      }
      decide();
    }
  }

  /** The lock's holder only. A future that is not decided yet succeeds. */
  void onSettled() {
    if (!isDecided) {
      decide();
    }
    task = null;
    scheduler = null;
    releaseFromDerivedFutures();
  }

  @Override
  public @Nullable Point point() {
    KeyScheduler own = scheduler;
    return own == null ? null : own.pointOf(this);
  }

  @Override
  protected @Nullable Leaf nextTrigger() {
    long reached = order.decided.value();
    return reached < end ? null : order.decided.at(reached);
  }

  @Override
  protected void complete() {
    Supplier<T> result = value;
    if (result == null) {
      giveOutcome(null, null); // It is done, so this only runs continuations.
      return;
    }
    keepAlive.giveUp();
    completeAndLog(result.get(), thrown, stop, keyName, order.exceptions);
    value = null;
  }

  /**
   * The future is listed before the line shows it, as a command's is before its slot is published.
   */
  private void decide() {
    isDecided = true;
    end = order.decided.value() + 1;
    order.futures.add(this);
    order.decided.signal(end);
    order.futures.watch(this);
  }

  /** What the futures of one keyed executor share. */
  static final class Order {
    private final FutureCompleter completer;
    private final ExceptionFactory<?> exceptions;
    private final Line decided = Line.timeline("the futures of keys", SystemParker.INSTANCE);
    private final CommandFutures futures;

    /** Raised to 1 by the lock's holder, as the keyed executor begins to refuse work. */
    private final Counter closed = new Counter(0);

    Order(FutureCompleter completer, ExceptionFactory<?> exceptions) {
      this.completer = completer;
      this.exceptions = exceptions;
      this.futures = CommandFutures.of(decided.at(0), completer);
    }

    /** Any thread: whether too many futures are waiting for a helper. */
    boolean isBehind() {
      return futures.isBehind(0);
    }

    /**
     * Blocks a producer until the helpers have caught up or the keyed executor is closed. Returns
     * false at the deadline.
     */
    boolean awaitCatchingUp(Deadline deadline) throws InterruptedException {
      Line end = Line.ofWork("room for a future", SystemParker.INSTANCE);
      List<Waiter> waiters =
          List.of(
              futures.whenCaughtUp(0, () -> end.signal(1)),
              closed.whenReached(1, () -> end.signal(1)));
      try {
        return Awaiter.await(end.at(1), deadline);
      } finally {
        waiters.forEach(Waiter::cancel);
      }
    }

    /** Any thread: see {@link CommandFutures#isFarBehind}. */
    boolean isFarBehind() {
      return futures.isFarBehind(0);
    }

    void whenNotFarBehind(Runnable action) {
      futures.whenNotFarBehind(0, action);
    }

    /** The lock's holder only. */
    void onClosed() {
      closed.advanceTo(1);
    }
  }
}
