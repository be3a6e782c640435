package dev.fenceline.executor.service;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.core.Entry;
import dev.fenceline.executor.core.MultiProducerRing;
import dev.fenceline.executor.core.Producer;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.Receipt;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.Relay;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ManagedBlocking;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The view. Each task is wrapped, so that it never fails the queue, and is listed until it has run.
 * Whenever the queue fails or closes, a sweep cancels the futures of the tasks that will be
 * skipped. A task's receipt is stored and then the queue's state is loaded, while a sweep follows a
 * store of that state, so a task that races with a failure is found by one of the two.
 */
public final class QueueService extends AbstractExecutorService {
  /**
   * The future that this thread has made and is about to submit. An {@code
   * ExecutorCompletionService} submits it inside a task of its own, which hides it.
   */
  private static final ThreadLocal<@Nullable Future<?>> UNSUBMITTED_FUTURE = new ThreadLocal<>();

  private final QueueControl<Runnable> control;
  private final QueueState<Runnable> queue;
  private final Producer<Runnable> producer;
  private final Executor sweeper;

  /** Keeps the relay's thread alive, so that a failing device thread never has to start it. */
  private final Relay.Reservation keepAlive;

  /** Added to by submitting threads. A task leaves as it ends, or is withdrawn. */
  private final ConcurrentSkipListSet<ServiceTask> tasks = new ConcurrentSkipListSet<>();

  /** Set by any thread that asks for a sweep, and cleared by the sweep before it looks. */
  private final AtomicBoolean sweepIsDue = new AtomicBoolean();

  /** Skipped tasks whose {@code CompletableFuture} is being cancelled. Any thread updates it. */
  private final AtomicInteger cancelling = new AtomicInteger();

  private final CountDownLatch terminated = new CountDownLatch(1);

  private QueueService(
      QueueControl<Runnable> control, Producer<Runnable> producer, Executor sweeper) {
    this.sweeper = sweeper;
    this.control = control;
    this.queue = control.state;
    this.producer = producer;
    this.keepAlive = queue.futures.relay.reserve();
  }

  public static ExecutorService of(QueueControl<Runnable> control, Producer<Runnable> producer) {
    return of(control, producer, control.state.futures.relay);
  }

  /** A sweep runs users' code, as it cancels their futures. */
  public static ExecutorService of(
      QueueControl<Runnable> control, Producer<Runnable> producer, Executor sweeper) {
    MultiProducerRing<Runnable> sharedRing = control.state.sharedRing;
    if (sharedRing == null) {
      throw new IllegalArgumentException(
          control.state
              + " belongs to one thread, and an ExecutorService accepts any: open it with shared()");
    }
    QueueService service = new QueueService(control, producer, sweeper);
    sharedRing.listen(service::requestSweep);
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
    StackSpace.require();
    control.closeAsync();
  }

  @Override
  public List<Runnable> shutdownNow() {
    StackSpace.require();
    control.closeAsync();
    // From the back, or the device could run a task behind one that is returned.
    Deque<Runnable> unstarted = new ArrayDeque<>();
    for (ServiceTask task : tasks.descendingSet()) {
      if (task.tryWithdraw()) {
        unstarted.push(task);
      }
    }
    control.cancel();
    tasks.forEach(task -> task.cancel(/* mayInterruptIfRunning= */ true));
    return ServiceTask.unwrap(List.copyOf(unstarted));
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
    if (timeout > 0) {
      requireMayWait("awaitTermination()");
    }
    return isTerminated() || ManagedBlocking.call(() -> terminated.await(timeout, unit));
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
    return noteUnsubmitted(new ServiceFuture<>(this, callable, future -> {}));
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Runnable runnable, T value) {
    return noteUnsubmitted(
        new ServiceFuture<>(this, runnable, Executors.callable(runnable, value), future -> {}));
  }

  void requireMayWait(String call) {
    String remedy = "submit the rest of the work as another task";
    BlockingRules.requireAllowed(call, remedy);
    BlockingRules.requireAhead(queue.tailPoint(), call, remedy);
  }

  /** Returns false if the queue is still full at the deadline. */
  boolean executeBy(Runnable command, Deadline deadline) throws InterruptedException {
    Future<?> inner = UNSUBMITTED_FUTURE.get();
    UNSUBMITTED_FUTURE.set(null);
    StackSpace.require();
    ServiceTask task =
        ServiceTask.listedIn(tasks, requireNonNull(command, "command is null"), inner);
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
    requireNonNull(queue.sharedRing).lastAdds.forget(); // Its future tells of a failure.
    cancelIfSkipped(task);
    return true;
  }

  private static <T> RunnableFuture<T> noteUnsubmitted(RunnableFuture<T> future) {
    UNSUBMITTED_FUTURE.set(future);
    return future;
  }

  private void requestSweep() {
    if (terminated.getCount() > 0 && !sweepIsDue.getAndSet(true)) {
      sweeper.execute(this::sweep);
    }
  }

  private void sweep() {
    sweepIsDue.set(false);
    boolean finished = queue.isFinished();
    tasks.forEach(this::cancelIfSkipped);
    if (finished && cancelling.get() == 0) {
      terminated.countDown();
      keepAlive.giveUp();
    } else if (!finished && isShutdown()) {
      queue.tailPoint().whenSettled(this::requestSweep);
    }
  }

  private void cancelIfSkipped(ServiceTask task) {
    Receipt receipt = task.receipt;
    boolean skipped =
        receipt != null
            && (receipt.epoch().skips(receipt.end() - 1) || queue.progress.termination() != null);
    if (skipped && AsyncTasks.isOne(task.command)) {
      cancelOnAHelper(task);
    } else if (skipped && task.tryWithdraw()) {
      task.cancelFutures();
    }
  }

  /**
   * Cancelling a {@code CompletableFuture} runs its continuations, which may block, even on a later
   * task's future. So it is done in a continuation of one of the executor's own futures, which get
   * another thread when one is stuck.
   */
  private void cancelOnAHelper(ServiceTask task) {
    // Counted before the task leaves the list, so that another sweep sees one or the other.
    cancelling.incrementAndGet();
    if (!task.tryWithdraw()) {
      endCancelling();
      return;
    }
    Line due = Line.timeline("a skipped task", queue.parker);
    CompletableFuture<?> unused =
        FutureCompleter.futureOf(due.at(1), leaf -> queue.futures)
            .thenRun(() -> AsyncTasks.cancelFutureOf(task.command))
            .whenComplete(
                (result, thrown) -> {
                  endCancelling();
                  if (thrown != null) {
                    Log.error("a future behind " + this + " was left pending", thrown);
                  }
                });
    due.signal(1);
  }

  private void endCancelling() {
    if (cancelling.decrementAndGet() == 0 && isShutdown()) {
      requestSweep();
    }
  }
}
