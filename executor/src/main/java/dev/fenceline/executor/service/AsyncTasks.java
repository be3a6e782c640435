package dev.fenceline.executor.service;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import org.jspecify.annotations.Nullable;

/**
 * Cancels the future behind a task of {@code supplyAsync}, {@code thenApplyAsync} and their like.
 * Only that task would ever complete it, so skipping the task would leave it pending for good.
 *
 * <p>The JDK has no getter for that future. But its tasks are serializable, and an object stream
 * shows each of a task's fields to {@link ObjectOutputStream#replaceObject}, in the order of their
 * names. The first future among them is the dependent one. Nothing is ever written or read back.
 */
final class AsyncTasks {
  private AsyncTasks() {}

  static boolean isOne(Runnable task) {
    return task instanceof AsynchronousCompletionTask
        && task.getClass().getNestHost() == CompletableFuture.class;
  }

  /** The task must not have run, and must never run. */
  static void cancelFutureOf(Runnable task) {
    CompletableFuture<?> future = futureOf(task);
    try {
      if (future != null) {
        future.cancel(/* mayInterruptIfRunning= */ false);
      }
    } catch (UnsupportedOperationException minimalStage) {
      // The JDK lets nobody complete a minimal stage from outside.
    }
  }

  private static @Nullable CompletableFuture<?> futureOf(Runnable task) {
    try (FutureFinder finder = new FutureFinder(task)) {
      return finder.find();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static final class FutureFinder extends ObjectOutputStream {
    private final Runnable task;
    private @Nullable CompletableFuture<?> first;

    FutureFinder(Runnable task) throws IOException {
      super(OutputStream.nullOutputStream());
      this.task = task;
      enableReplaceObject(true);
    }

    @Nullable CompletableFuture<?> find() {
      try {
        writeObject(task);
      } catch (IOException | RuntimeException refusal) {
        // The user's function may have a writeReplace that throws. It comes after the future.
      }
      return first;
    }

    /** Drops every field, so that the stream goes no deeper than the task. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    protected @Nullable Object replaceObject(Object object) {
      if (first == null && object instanceof CompletableFuture<?> future) {
        first = future;
      }
      return object == task ? task : null;
    }
  }
}
