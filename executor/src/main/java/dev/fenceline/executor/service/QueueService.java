package dev.fenceline.executor.service;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.queue.Producer;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.queue.Receipt;
import dev.fenceline.executor.state.Entry;
import dev.fenceline.executor.state.Intake;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.executor.thread.Blocking;
import dev.fenceline.executor.thread.Relay;
import dev.fenceline.queues.Deadline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The view. Each task is wrapped, so that it never fails the queue, and is listed until it has run.
 * Whenever the queue fails or closes, a sweep cancels the futures of the tasks that will be
 * skipped. A task's receipt is stored and then the queue's state is loaded, while a sweep follows a
 * store of that state, so a task that races with a failure is found by one of the two.
 */
public final class QueueService extends AbstractExecutorService {
  private final QueueControl<Runnable> control;
  private final QueueState<Runnable> queue;
  private final Producer<Runnable> producer;

  /** Keeps the relay's thread alive, so that a failing device thread never has to start it. */
  private final Relay keepAlive = Relay.reserve();

  /** Added to by submitting threads. A task leaves as it ends, or is withdrawn. */
  private final Set<ServiceTask> tasks = new ConcurrentSkipListSet<>();

  /** Set by any thread that asks for a sweep, and cleared by the sweep before it looks. */
  private final AtomicBoolean sweepIsDue = new AtomicBoolean();

  private final CountDownLatch terminated = new CountDownLatch(1);

  private QueueService(QueueControl<Runnable> control, Producer<Runnable> producer) {
    this.control = control;
    this.queue = control.state;
    this.producer = producer;
  }

  public static ExecutorService of(QueueControl<Runnable> control, Producer<Runnable> producer) {
    Intake<Runnable> intake = control.state.intake;
    if (intake == null) {
      throw new IllegalArgumentException(
          control.state
              + " belongs to one thread, and an ExecutorService accepts any: open it with shared()");
    }
    QueueService service = new QueueService(control, producer);
    intake.listen(service::requestSweep);
    service.sweep();
    return service;
  }

  @Override
  public void execute(Runnable command) {
    try {
      executeBy(command, Deadline.NEVER);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RejectedExecutionException("interrupted while " + queue + " was full", e);
    }
  }

  @Override
  public void shutdown() {
    control.closeAsync();
  }

  @Override
  public List<Runnable> shutdownNow() {
    control.closeAsync();
    List<Runnable> unstarted =
        tasks.stream().filter(ServiceTask::tryWithdraw).map(task -> task.command).toList();
    control.cancel();
    tasks.forEach(task -> task.cancel(/* mayInterruptIfRunning= */ true));
    return new ArrayList<>(unstarted);
  }

  @Override
  public boolean isShutdown() {
    return !queue.closing.isOpen();
  }

  @Override
  public boolean isTerminated() {
    if (terminated.getCount() > 0 && queue.isFinished()) {
      sweep();
    }
    return terminated.getCount() == 0;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    Blocking.enter(
        Deadline.afterNanos(unit.toNanos(timeout)), "awaitTermination()", "use isTerminated()");
    return isTerminated() || terminated.await(timeout, unit);
  }

  @Override
  public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> callables)
      throws InterruptedException {
    return new Invocation<>(this, callables, Deadline.NEVER).all();
  }

  @Override
  public <T> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> callables, long timeout, TimeUnit unit)
      throws InterruptedException {
    return new Invocation<>(this, callables, Deadline.afterNanos(unit.toNanos(timeout))).all();
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> callables)
      throws InterruptedException, ExecutionException {
    return requireNonNull(new Invocation<>(this, callables, Deadline.NEVER).firstToSucceed()).get();
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> callables, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    Future<T> first =
        new Invocation<>(this, callables, Deadline.afterNanos(unit.toNanos(timeout)))
            .firstToSucceed();
    if (first == null) {
      throw new TimeoutException("no task succeeded within %d %s".formatted(timeout, unit));
    }
    return first.get();
  }

  @Override
  public String toString() {
    return "ExecutorService[" + queue + "]";
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Callable<T> callable) {
    return new ServiceFuture<>(callable, future -> {});
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Runnable runnable, T value) {
    return newTaskFor(Executors.callable(runnable, value));
  }

  /** Returns false if the queue is still full at the deadline. */
  boolean executeBy(Runnable command, Deadline deadline) throws InterruptedException {
    ServiceTask task = ServiceTask.listedIn(tasks, requireNonNull(command, "command is null"));
    try {
      task.receipt = producer.addBy(Entry.ofCommand(task), deadline);
    } catch (InterruptedException e) {
      task.tryWithdraw();
      throw e;
    } catch (IllegalStateException | CommandFailedException refusal) {
      if (task.tryWithdraw()) { // Otherwise shutdownNow has returned it, so it counts as accepted.
        throw new RejectedExecutionException(refusal.getMessage(), refusal);
      }
      return true;
    }
    if (task.receipt == null) {
      return !task.tryWithdraw();
    }
    cancelIfSkipped(task);
    return true;
  }

  private void requestSweep() {
    if (terminated.getCount() > 0 && !sweepIsDue.getAndSet(true)) {
      Relay.reserve().send(this::sweep);
    }
  }

  private void sweep() {
    sweepIsDue.set(false);
    boolean finished = queue.isFinished();
    tasks.forEach(this::cancelIfSkipped);
    if (finished) {
      terminated.countDown();
      keepAlive.giveUp();
    } else if (isShutdown()) {
      queue.tailPoint().whenSettled(this::requestSweep);
    }
  }

  private void cancelIfSkipped(ServiceTask task) {
    Receipt receipt = task.receipt;
    boolean skipped =
        receipt != null
            && (receipt.epoch().skips(receipt.end() - 1) || queue.progress.doom() != null);
    if (skipped && task.tryWithdraw() && task.command instanceof Future<?> future) {
      future.cancel(/* mayInterruptIfRunning= */ false);
    }
  }
}
