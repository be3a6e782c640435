package dev.fenceline.executor.service;

import dev.fenceline.executor.core.Receipt;
import dev.fenceline.executor.trace.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A task as it stands in the queue. Running it and withdrawing it race for one flag. It is a {@link
 * FutureTask} for that class's way of interrupting only while it runs.
 */
public final class ServiceTask extends FutureTask<Boolean>
    implements Comparable<ServiceTask>, Wrapper {
  private static final AtomicLong SERIALS = new AtomicLong();

  final Runnable command;

  /** The view's own future, which the command is or wraps, if it has one. */
  private final @Nullable Future<?> inner;

  /** Written by the submitting thread, once the queue has accepted the task. */
  volatile @Nullable Receipt receipt;

  /** Set by a thread that has had this task's futures cancelled. Two may both do that. */
  volatile boolean isHandedToTheSweeper;

  private final long serial = SERIALS.incrementAndGet();
  private final Set<ServiceTask> list;

  /** Set by the thread that runs the command, or by one that withdraws it. */
  private final AtomicBoolean claimed;

  /** Set by the one caller of abort or shutdownNow that is given the command. */
  private final AtomicBoolean handedBack = new AtomicBoolean();

  private ServiceTask(
      Set<ServiceTask> list,
      Runnable command,
      @Nullable Future<?> inner,
      AtomicBoolean claimed,
      QueueService service) {
    super(() -> runOnce(command, claimed, service), true);
    this.list = list;
    this.command = command;
    this.inner = inner;
    this.claimed = claimed;
  }

  static ServiceTask listedIn(
      Set<ServiceTask> list, Runnable command, @Nullable Future<?> inner, QueueService service) {
    ServiceTask task = new ServiceTask(list, command, inner, new AtomicBoolean(), service);
    list.add(task);
    return task;
  }

  /** Puts, among commands that will never run, each user's own task in place of its wrapper. */
  @SuppressWarnings("unchecked") // Only a queue of Runnables has a wrapper.
  public static <C> List<C> unwrap(List<C> commands) {
    List<C> unwrapped = new ArrayList<>();
    for (C command : commands) {
      if (!(command instanceof ServiceTask task)) {
        unwrapped.add(command);
      } else if (!task.handedBack.getAndSet(true)) {
        unwrapped.add((C) task.command);
      }
    }
    return unwrapped;
  }

  /** Returns true if the command had not begun. It then never will. */
  boolean tryWithdraw() {
    boolean withdrawn = !claimed.getAndSet(true);
    if (withdrawn) {
      list.remove(this);
    }
    return withdrawn;
  }

  /** For a task that is skipped. The inner one goes first, since the outer may pass it on. */
  void cancelFutures() {
    Object given = givenTaskOf(command);
    if (inner != null) {
      inner.cancel(/* mayInterruptIfRunning= */ false);
    }

    if (given instanceof Runnable async && AsyncTasks.isOne(async)) {
      AsyncTasks.cancelFutureOf(async);
    }
    if (command instanceof Future<?> outer && !AsyncTasks.isOne(command)) {
      outer.cancel(/* mayInterruptIfRunning= */ false);
    }
  }

  @Override
  public Object wrapped() {
    return command;
  }

  @Override
  public int compareTo(ServiceTask other) {
    return Long.compare(serial, other.serial);
  }

  @Override
  public String toString() {
    return command.toString();
  }

  @Override
  protected void done() {
    list.remove(this);
  }

  /** What a task throws goes where it would in a thread pool, and the service carries on. */
  private static void runOnce(Runnable command, AtomicBoolean claimed, QueueService service) {
    try {
      if (!claimed.getAndSet(true)) {
        Supplier<@Nullable Throwable> kept = KeptFailure.watch(givenTaskOf(command));
        command.run();
        Throwable failure = KeptFailure.find(kept);
        if (failure != null && !(command instanceof ServiceFuture<?> own && own.isFailureCounted)) {
          service.countFailure(failure);
        }
      }
    } catch (Throwable thrown) {
      service.countFailure(thrown);
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
    }
  }

  private static @Nullable Object givenTaskOf(Runnable command) {
    return command instanceof ServiceFuture<?> submitted ? submitted.wrapped() : command;
  }
}
