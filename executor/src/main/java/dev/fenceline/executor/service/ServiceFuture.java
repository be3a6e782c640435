package dev.fenceline.executor.service;

import dev.fenceline.executor.trace.Wrapper;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ManagedBlocking;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The future of a submitted task. Like every wait, one for it is refused on a device thread. */
final class ServiceFuture<T> extends FutureTask<T> implements Wrapper {
  private final QueueService service;
  private final Consumer<Future<T>> onDone;
  private final CountDownLatch ended = new CountDownLatch(1);

  /** The thread that runs the task alone uses it. */
  boolean isFailureCounted;

  /** For its label. Cleared by the thread that completes the future, which the user may keep. */
  private volatile @Nullable Object task;

  ServiceFuture(QueueService service, Callable<T> callable, Consumer<Future<T>> onDone) {
    this(service, callable, callable, onDone);
  }

  ServiceFuture(
      QueueService service, Object task, Callable<T> callable, Consumer<Future<T>> onDone) {
    super(callable);
    this.task = task;
    this.service = service;
    this.onDone = onDone;
  }

  @Override
  public @Nullable Object wrapped() {
    return task;
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    await(Deadline.NEVER);
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (timeout > 0) {
      await(Deadline.afterNanos(unit.toNanos(timeout)));
    }
    return super.get(0, unit);
  }

  /** Counted first, so that whoever finds the future failed finds it in the totals. */
  @Override
  protected void setException(Throwable thrown) {
    try {
      if (!isCancelled()) {
        isFailureCounted = true;
        service.countFailure(thrown);
      }
    } finally {
      super.setException(thrown);
    }
  }

  @Override
  protected void done() {
    task = null;
    ended.countDown();
    onDone.accept(this);
  }

  private void await(Deadline deadline) throws InterruptedException {
    if (!isDone()) {
      service.requireMayWait("Future.get()");
      ManagedBlocking.call(() -> ended.await(deadline.remainingNanos(), TimeUnit.NANOSECONDS));
    }
  }
}
