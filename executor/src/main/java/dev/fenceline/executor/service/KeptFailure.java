package dev.fenceline.executor.service;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.executor.event.EventFuture;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the exception of a task that keeps it in a future instead of throwing it: a {@code
 * FutureTask}, or a task of {@code supplyAsync} and its like.
 *
 * <p>The future may be of a user's class that refuses to be asked, and the heap may be full. The
 * task must run all the same, so then nothing is found.
 */
final class KeptFailure {
  private KeptFailure() {}

  /** Call this before the task runs, and give the result to {@link #find} afterwards. */
  static @Nullable Supplier<@Nullable Throwable> watch(@Nullable Object task) {
    try {
      if (task instanceof Runnable async && AsyncTasks.isOne(async)) {
        List<CompletableFuture<?>> futures = AsyncTasks.futuresOf(async);
        return futures.isEmpty() || isDone(futures.get(0)) ? null : () -> ofAsyncTask(futures);
      }
      // The view's own futures count theirs.
      return task instanceof Future<?> held && !(task instanceof ServiceFuture) && !held.isDone()
          ? () -> ofFuture(held)
          : null;
    } catch (IOException | RuntimeException | Error refusal) {
      return null;
    }
  }

  static @Nullable Throwable find(@Nullable Supplier<@Nullable Throwable> watched) {
    try {
      return watched == null ? null : watched.get();
    } catch (RuntimeException | Error refusal) {
      return null;
    }
  }

  private static @Nullable Throwable ofFuture(Future<?> future) {
    if (future.isDone() && !future.isCancelled()) {
      try {
        future.get();
      } catch (InterruptedException interrupt) {
        Thread.currentThread().interrupt();
      } catch (ExecutionException failure) {
        return causeOf(failure);
      }
    }
    return null;
  }

  /**
   * The JDK wraps what a task throws, but not what a cancel or a timeout gives the future. A
   * failure that comes from an earlier stage is not this task's.
   */
  @SuppressWarnings("ReferenceEquality")
  private static @Nullable Throwable ofAsyncTask(List<CompletableFuture<?>> futures) {
    if (!(failureOf(futures.get(0)) instanceof CompletionException wrapper)) {
      return null;
    }
    Throwable cause = causeOf(wrapper);
    boolean isPassedOn =
        futures.stream()
            .skip(1)
            .map(KeptFailure::failureOf)
            .anyMatch(earlier -> earlier == wrapper || earlier == cause);
    return isPassedOn ? null : cause;
  }

  private static @Nullable Throwable failureOf(CompletableFuture<?> future) {
    @Nullable Throwable[] failure = {null};
    if (isDone(future)) {
      EventFuture.whenDone(future, (value, thrown) -> failure[0] = thrown);
    }
    return failure[0];
  }

  /** A minimal stage answers only through a copy. */
  private static boolean isDone(CompletableFuture<?> future) {
    return future.toCompletableFuture().isDone();
  }

  private static Throwable causeOf(Exception wrapper) {
    return requireNonNullElse(wrapper.getCause(), wrapper);
  }
}
