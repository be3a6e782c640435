package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.Relay;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.trace.Note;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Text;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A user's task in a queue's order. It reaches its executor through the relay, since even handing
 * it over may block or run it. It counts as begun only once it runs, by the same grant as a
 * command, so a cancel drops one that its executor is sitting on.
 */
public final class Callback implements HostStep {
  private static final long PATIENCE_NANOS = 1_000_000_000;
  private static final long RETRY_NANOS = 10_000_000;

  public final Runnable task;
  public final Role role = Role.ofCallback(this::holdsUp);
  public final QueueState<?> queue;

  private final Executor executor;
  private final Line end;
  private final Deadline patience = Deadline.afterNanos(PATIENCE_NANOS);
  private final Relay.Reservation reservation;

  /** The token's holder's own. Null until it has been sent. */
  private @Nullable DueCallback due;

  /** Written by the token's holder as it sends the task, and then by the thread that begins it. */
  private volatile Deadline toBegin = Deadline.NEVER;

  public Callback(QueueState<?> queue, Runnable task, Executor executor) {
    this.queue = queue;
    UnaryOperator<Runnable> decorator = queue.futures.decorator;
    this.task = decorator == null ? task : new DecoratedTask(task, decorator);
    this.executor = executor;
    this.end = Line.ofWork("a callback", queue.parker);
    this.reservation = queue.futures.relay.reserve();
  }

  /** The thread that is running the task, if one is. */
  public @Nullable Thread runner() {
    return role.runner();
  }

  /** Whether it is not running, a second after it was added. Its executor may be waiting for it. */
  boolean isNeglected() {
    return runner() == null && patience.hasPassed();
  }

  /** Whether it has not begun, a second after it fell due. */
  private boolean isOverdue() {
    return toBegin.hasPassed();
  }

  @Override
  public boolean tryPass(Epoch epoch, long position, boolean isDue) {
    if (obstacle(epoch, position, leaf -> true) == null) {
      reservation.giveUp();
      if (due != null) {
        due.onPassed();
      }
      return true;
    }
    if (isDue && due == null) {
      due = new DueCallback(queue, role, this::isOverdue);
      toBegin = Deadline.afterNanos(PATIENCE_NANOS);
      Runnable run = () -> run(epoch, position);
      reservation.send(() -> handOver(epoch, position, run));
    }
    return false;
  }

  @Override
  public @Nullable Leaf obstacle(Epoch epoch, long position, Predicate<Leaf> test) {
    // Before it is due nobody can be granted it, and earlier commands may still want their grants.
    boolean isDue = queue.progress.settled.get() >= position;
    boolean dropped = isDue ? epoch.withholds(position) : epoch.skips(position);
    return dropped ? null : end.at(1).firstUnsettled(test);
  }

  @Override
  public void onSkipped(Failure failure) {
    reservation.giveUp();
  }

  @Override
  public void onRefused(RuntimeException refusal, @Nullable Failure stop) {
    reservation.giveUp();
  }

  @Override
  public void onNoRoom() {
    reservation.giveUp();
  }

  @Override
  public Note note() {
    return new Note("callback", List.of(), null);
  }

  @Override
  public String toString() {
    Thread thread = runner();
    return thread == null
        ? "a callback that has not begun"
        : "a callback on thread " + Text.of(thread);
  }

  private void handOver(Epoch epoch, long position, Runnable run) {
    try {
      executor.execute(run);
    } catch (Throwable rejection) {
      if (epoch.grant(position, position + 1)) {
        finish(epoch, position, rejection);
      }
    }
  }

  private void run(Epoch epoch, long position) {
    if (!epoch.grant(position, position + 1)) {
      return; // Whoever stopped the epoch alerts the dispatcher, which passes the slot.
    }
    toBegin = Deadline.NEVER;
    Throwable failure = null;
    try {
      queue.futures.runInside(() -> role.run(task));
    } catch (Throwable thrown) {
      failure = thrown;
    }
    finish(epoch, position, failure);
  }

  /** The queue is held until this has been done, so it outlasts a heap that is briefly full. */
  private void finish(Epoch epoch, long position, @Nullable Throwable failure) {
    Throwable unreported = failure;
    while (true) {
      try {
        if (unreported != null) {
          queue.faults.report(epoch, position, FaultKind.CALLBACK, unreported);
          unreported = null;
        }
        end.signal(1);
        return;
      } catch (OutOfMemoryError heapIsFull) {
        queue.parker.park(this, RETRY_NANOS);
      }
    }
  }

  /** While the task runs, its slot is the queue's first that has not settled. */
  private boolean holdsUp(Leaf leaf) {
    return leaf instanceof QueuePoint point && point.queue == queue && !point.isComplete();
  }
}
