package dev.fenceline.executor.service;

import dev.fenceline.executor.trace.Wrapper;
import java.util.concurrent.Callable;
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
    refuseToBlock();
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (timeout > 0) {
      refuseToBlock();
    }
    return super.get(timeout, unit);
  }

  @Override
  protected void done() {
    task = null;
    onDone.accept(this);
  }

  private void refuseToBlock() {
    if (!isDone()) {
      service.requireMayWait("Future.get()");
    }
  }
}
