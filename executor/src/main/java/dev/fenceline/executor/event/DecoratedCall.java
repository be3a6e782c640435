package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs one function inside a decorator's wrapper. That wrapper is made now, around a task that
 * learns the function's arguments only later.
 */
public final class DecoratedCall {
  private final Runnable wrapper;

  /** The thread that makes the call sets it, and clears it as the wrapper runs it. */
  private @Nullable Runnable body;

  public DecoratedCall(UnaryOperator<Runnable> decorator) {
    this.wrapper = decorator.apply(this::runBody);
  }

  public Runnable runnable(Runnable action) {
    requireNonNull(action, "action is null");
    return () -> run(action);
  }

  <A> Consumer<A> consumer(Consumer<A> action) {
    requireNonNull(action, "action is null");
    return value -> run(() -> action.accept(value));
  }

  <A, B> BiConsumer<A, B> biConsumer(BiConsumer<A, B> action) {
    requireNonNull(action, "action is null");
    return (first, second) -> run(() -> action.accept(first, second));
  }

  <A, R> Function<A, R> function(Function<A, R> action) {
    requireNonNull(action, "action is null");
    return value -> get(() -> action.apply(value));
  }

  <A, B, R> BiFunction<A, B, R> biFunction(BiFunction<A, B, R> action) {
    requireNonNull(action, "action is null");
    return (first, second) -> get(() -> action.apply(first, second));
  }

  @SuppressWarnings("NullAway") // The result is null only if the function's was.
  private <R> R get(Supplier<R> function) {
    AtomicReference<R> result = new AtomicReference<>();
    run(() -> result.setPlain(function.get()));
    return result.getPlain();
  }

  private void run(Runnable action) {
    body = action;
    wrapper.run();
    if (body != null) {
      throw new IllegalStateException(
          "the task decorator's wrapper returned without running its task: it must call run()");
    }
  }

  private void runBody() {
    Runnable action = requireNonNull(body, "the task decorator ran its task too soon, or twice");
    body = null;
    action.run();
  }
}
