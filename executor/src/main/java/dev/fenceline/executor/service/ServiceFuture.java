package dev.fenceline.executor.service;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** The future of a submitted task. Like every wait, one for it is refused on a device thread. */
final class ServiceFuture<T> extends FutureTask<T> {
  private final QueueService service;
  private final Consumer<Future<T>> onDone;

  ServiceFuture(QueueService service, Callable<T> callable, Consumer<Future<T>> onDone) {
    super(callable);
    this.service = service;
    this.onDone = onDone;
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
    onDone.accept(this);
  }

  private void refuseToBlock() {
    if (!isDone()) {
      service.requireMayWait("Future.get()");
    }
  }
}
