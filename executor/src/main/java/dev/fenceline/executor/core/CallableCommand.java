package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.trace.Wrapper;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A command that keeps the value of a callable. What that throws is the command's failure. */
public final class CallableCommand<T extends @Nullable Object>
    implements Runnable, Supplier<T>, Wrapper {
  private final Callable<T> callable;

  /** Written by the device. The settling of its slot publishes it. */
  private @Nullable T value;

  public CallableCommand(Callable<T> callable) {
    this.callable = requireNonNull(callable, "callable is null");
  }

  @Override
  public void run() {
    try {
      value = callable.call();
    } catch (Exception thrown) {
      CallableCommand.<RuntimeException>throwUnchecked(thrown);
    }
  }

  @Override
  @SuppressWarnings("NullAway") // It is null only if the callable returned that.
  public T get() {
    return value;
  }

  @Override
  public Object wrapped() {
    return callable;
  }

  @Override
  public String toString() {
    return callable.toString();
  }

  @SuppressWarnings("unchecked")
  private static <X extends Exception> void throwUnchecked(Exception thrown) throws X {
    throw (X) thrown;
  }
}
