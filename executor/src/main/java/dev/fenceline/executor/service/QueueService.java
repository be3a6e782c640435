package dev.fenceline.executor.service;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Entry;
import dev.fenceline.executor.core.MultiProducerRing;
import dev.fenceline.executor.core.Producer;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.Receipt;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.Relay;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ManagedBlocking;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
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

  /**
   * Whether the latest sweep has begun. A thread stores this only once it has handed that sweep
   * over, so whoever finds it false can rely on a sweep that a close will wait for.
   */
  private volatile AtomicBoolean latestSweepHasBegun = new AtomicBoolean(true);

  /**
   * Each thread lists itself from before it withdraws a task until it has cancelled its futures.
   */
  private final Queue<Thread> cancelling = new ConcurrentLinkedQueue<>();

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
    return of(control, producer, control.state.futures::runAsContinuation);
  }

  /** The sweeper runs each sweep and each cancelling, which runs users' code. */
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
      if (cancelling.contains(Thread.currentThread())) {
        throw new IllegalStateException(
            "awaitTermination() would wait for the very continuation of a skipped task that is"
                + " calling: use shutdown(), or wait on another thread");
      }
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

  /** For a task that has thrown, which does not fail the queue. */
  void countFailure(Throwable thrown) {
    queue.meter.countFailure();
    queue.meter.tellListener(Failure.of(queue.name, Fault.of(FaultKind.TASK, thrown)));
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
        ServiceTask.listedIn(tasks, requireNonNull(command, "command is null"), inner, this);
    try {
      task.receipt = producer.addBy(Entry.ofCommand(task), deadline);
    } catch (InterruptedException e) {
      task.tryWithdraw();
      throw e;
    } catch (RuntimeException refusal) {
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
    if (terminated.getCount() > 0 && latestSweepHasBegun.get()) {
      AtomicBoolean hasBegun = new AtomicBoolean();
      sweeper.execute(
          () -> {
            hasBegun.set(true);
            sweep();
          });
      latestSweepHasBegun = hasBegun;
    }
  }

  private void sweep() {
    boolean finished = queue.isFinished();
    tasks.forEach(this::cancelIfSkipped);
    if (finished && tasks.stream().noneMatch(this::isSkipped) && cancelling.isEmpty()) {
      terminated.countDown();
      keepAlive.giveUp();
    } else if (!finished && isShutdown()) {
      queue.tailPoint().whenSettled(this::requestSweep);
    }
  }

  private boolean isSkipped(ServiceTask task) {
    Receipt receipt = task.receipt;
    return receipt != null
        && (receipt.epoch().skips(receipt.end() - 1) || queue.progress.termination() != null);
  }

  /**
   * Cancelling a future runs its continuations, which may block, even on a later task's future. So
   * each task is handed to the sweeper by itself, which adds a thread when one is stuck.
   */
  private void cancelIfSkipped(ServiceTask task) {
    if (isSkipped(task) && !task.isHandedToTheSweeper) {
      sweeper.execute(() -> cancel(task));
      task.isHandedToTheSweeper = true;
    }
  }

  private void cancel(ServiceTask task) {
    cancelling.add(Thread.currentThread());
    try {
      if (task.tryWithdraw()) {
        task.cancelFutures();
      }
    } finally {
      cancelling.remove(Thread.currentThread());
      if (isShutdown() && cancelling.isEmpty()) {
        requestSweep();
      }
    }
  }
}
