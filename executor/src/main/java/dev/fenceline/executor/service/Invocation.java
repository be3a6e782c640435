package dev.fenceline.executor.service;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ManagedBlocking;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code invokeAll} or {@code invokeAny}. The inherited ones will not do: they would
 * overstay a timeout on a full queue, and {@code invokeAny} would wait for ever on a skipped task.
 */
final class Invocation<T> {
  private final QueueService service;
  private final Deadline deadline;
  private final List<ServiceFuture<T>> futures;

  /** Added to by whichever thread ends or cancels a task. */
  private final BlockingQueue<Future<T>> ended = new LinkedTransferQueue<>();

  private int submitted;

  Invocation(QueueService service, Collection<? extends Callable<T>> callables, Deadline deadline) {
    service.requireMayWait("invokeAll() or invokeAny()");
    this.service = service;
    this.deadline = deadline;
    this.futures =
        callables.stream()
            .map(callable -> new ServiceFuture<T>(service, callable, ended::add))
            .toList();
  }

  List<Future<T>> all() throws InterruptedException {
    try {
      for (int left = futures.size(); left > 0 && nextEnded() != null; left--) {}
      return new ArrayList<>(futures);
    } finally {
      cancelTheRest();
    }
  }

  /** Returns null at the deadline. If all fail, it throws what the last one threw. */
  @Nullable Future<T> firstToSucceed() throws InterruptedException, ExecutionException {
    if (futures.isEmpty()) {
      throw new IllegalArgumentException("invokeAny was given no tasks: give it at least one");
    }
    try {
      for (int left = futures.size() - 1; ; left--) {
        Future<T> future = nextEnded();
        ExecutionException failure = future == null ? null : failureOf(future);
        if (failure == null) {
          return future;
        }
        if (left == 0) {
          throw failure;
        }
      }
    } finally {
      cancelTheRest();
    }
  }

  /** Submits tasks for as long as none has ended. Returns null at the deadline. */
  private @Nullable Future<T> nextEnded() throws InterruptedException {
    while (submitted < futures.size() && ended.isEmpty()) {
      if (deadline.hasPassed() || !service.executeBy(futures.get(submitted++), deadline)) {
        return null;
      }
    }
    ManagedBlocking.Wait<@Nullable Future<T>> poll =
        () -> ended.poll(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
    return ManagedBlocking.call(poll);
  }

  private static @Nullable ExecutionException failureOf(Future<?> future)
      throws InterruptedException {
    try {
      future.get();
      return null;
    } catch (ExecutionException e) {
      return e;
    } catch (CancellationException e) {
      return new ExecutionException(e);
    }
  }

  private void cancelTheRest() {
    futures.forEach(future -> future.cancel(/* mayInterruptIfRunning= */ true));
  }
}
