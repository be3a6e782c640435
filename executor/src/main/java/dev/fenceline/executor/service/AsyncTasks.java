package dev.fenceline.executor.service;

import dev.fenceline.executor.event.AsyncStage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Finds and cancels the future behind a task of {@code supplyAsync}, {@code thenApplyAsync} and
 * their like. Only that task would ever complete it, so skipping the task would leave it pending
 * for good.
 *
 * <p>The JDK has no getter for that future. But its tasks are serializable, and an object stream
 * shows each of a task's fields to {@link ObjectOutputStream#replaceObject}, in the order of their
 * names. After a link to another task, the first of them is the dependent future.
 *
 * <p>A minimal stage refuses to be cancelled, and only a task of the JDK's can complete it. So a
 * task that throws {@code CancellationException} is copied through a stream that puts the stage in
 * the place of the task's own future, and the copy is run. No user's object is ever written.
 */
public final class AsyncTasks {
  /** A writer is slow to make. Any thread takes this one, and puts it back empty. */
  private static final AtomicReference<@Nullable TaskWriter> SPARE = new AtomicReference<>();

  private AsyncTasks() {}

  /** Whether a task is a future, or is all that could complete one. */
  public static boolean hasAFuture(Runnable task) {
    return task instanceof Future || isOne(task);
  }

  /** For a task that never will run. This runs the continuations of its future, if it has one. */
  public static void cancelAnyFutureOf(Runnable task) {
    if (isOne(task)) {
      cancelFutureOf(task);
    } else if (task instanceof Future<?> future) {
      future.cancel(/* mayInterruptIfRunning= */ false);
    }
  }

  static boolean isOne(Runnable task) {
    Runnable own = AsyncStage.unwrap(task);
    return own instanceof AsynchronousCompletionTask
        && own.getClass().getNestHost() == CompletableFuture.class;
  }

  /**
   * For a task that has yet to run: the future that it will complete, and then those that it
   * follows. The list is empty if the JDK does not show them.
   */
  static List<CompletableFuture<?>> futuresOf(Runnable task) throws IOException {
    TaskWriter spare = SPARE.getAndSet(null);
    TaskWriter writer = spare != null ? spare : new TaskWriter(/* bytes= */ null);
    List<Object> fields = writer.write(AsyncStage.unwrap(task));
    SPARE.set(writer);
    List<CompletableFuture<?>> futures = new ArrayList<>();
    for (Object field : fields) {
      if (field instanceof CompletableFuture<?> future) {
        futures.add(future);
      }
    }
    return futures;
  }

  /** The task must not have run, and must never run. */
  static void cancelFutureOf(Runnable task) {
    AsyncStage.runInPlaceOf(task, () -> cancelDependentOf(AsyncStage.unwrap(task)));
  }

  private static void cancelDependentOf(Runnable task) {
    try {
      cancel(futuresOf(task).get(0));
    } catch (IOException | ClassNotFoundException | IndexOutOfBoundsException e) {
      throw new IllegalStateException("could not cancel the future of the skipped " + task, e);
    }
  }

  private static void cancel(CompletableFuture<?> future)
      throws IOException, ClassNotFoundException {
    try {
      if (future.cancel(/* mayInterruptIfRunning= */ false)) {
        return;
      }
    } catch (UnsupportedOperationException minimalStage) {
      // It is failed below, as is a subclass that declines.
    }
    taskThatCancels(future).run();
  }

  private static Runnable taskThatCancels(CompletableFuture<?> stage)
      throws IOException, ClassNotFoundException {
    List<Runnable> captured = new ArrayList<>();
    CompletableFuture<?> unused =
        CompletableFuture.runAsync(
            () -> {
              throw new CancellationException();
            },
            captured::add);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    List<Object> fields = new TaskWriter(bytes).write(captured.get(0));
    fields.replaceAll(field -> field instanceof CompletableFuture ? stage : field);
    try (TaskReader reader = new TaskReader(bytes.toByteArray(), fields)) {
      return (Runnable) reader.readObject();
    }
  }

  private static final class TaskWriter extends ObjectOutputStream {
    private final boolean isRead;

    // These belong to the thread that is writing a task.
    private @Nullable Runnable task;
    private final List<Object> fields = new ArrayList<>();

    /** With no stream for the bytes, it only finds the fields. */
    TaskWriter(@Nullable OutputStream bytes) throws IOException {
      super(bytes != null ? bytes : OutputStream.nullOutputStream());
      this.isRead = bytes != null;
      enableReplaceObject(true);
    }

    /** Returns the objects in the task's fields, each of which is written as its index. */
    List<Object> write(Runnable next) throws IOException {
      task = next;
      try {
        writeObject(next);
      } catch (IOException | RuntimeException | Error refusal) {
        // The user's function may have a writeReplace that throws. It comes after the futures.
      }
      List<Object> found = new ArrayList<>(fields);
      fields.clear();
      task = null;
      reset();
      flush();
      return found;
    }

    @Override
    protected void writeClassDescriptor(ObjectStreamClass type) throws IOException {
      if (isRead) {
        super.writeClassDescriptor(type);
      }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    protected @Nullable Object replaceObject(Object object) {
      if (object == task) {
        return object;
      }
      fields.add(object);
      return isRead ? fields.size() - 1 : null;
    }
  }

  private static final class TaskReader extends ObjectInputStream {
    private final List<Object> fields;

    TaskReader(byte[] bytes, List<Object> fields) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.fields = fields;
      enableResolveObject(true);
      // A JVM-wide filter guards against foreign bytes, and these were written a moment ago.
      setObjectInputFilter(info -> ObjectInputFilter.Status.ALLOWED);
    }

    @Override
    protected Object resolveObject(Object object) {
      return object instanceof Integer index ? fields.get(index) : object;
    }
  }
}
