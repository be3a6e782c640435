package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A future that makes an {@link AsyncStage} of each task that it gives to a pool. */
abstract sealed class AsyncTrackingFuture<T extends @Nullable Object> extends CompletableFuture<T>
    permits EventFuture {
  final FutureSource source;

  AsyncTrackingFuture(FutureSource source) {
    this.source = source;
  }

  /** Each {@code Async} method that takes no pool calls this. */
  @Override
  public Executor defaultExecutor() {
    return tracking(super.defaultExecutor());
  }

  @Override
  public <U> CompletableFuture<U> thenApplyAsync(
      Function<? super T, ? extends U> action, Executor pool) {
    return super.thenApplyAsync(action, tracking(pool));
  }

  @Override
  public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor pool) {
    return super.thenAcceptAsync(action, tracking(pool));
  }

  @Override
  public CompletableFuture<Void> thenRunAsync(Runnable action, Executor pool) {
    return super.thenRunAsync(action, tracking(pool));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other,
      BiFunction<? super T, ? super U, ? extends V> action,
      Executor pool) {
    return super.thenCombineAsync(other, action, tracking(pool));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor pool) {
    return super.thenAcceptBothAsync(other, action, tracking(pool));
  }

  @Override
  public CompletableFuture<Void> runAfterBothAsync(
      CompletionStage<?> other, Runnable action, Executor pool) {
    return super.runAfterBothAsync(other, action, tracking(pool));
  }

  @Override
  public <U> CompletableFuture<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> action, Executor pool) {
    return super.applyToEitherAsync(other, action, tracking(pool));
  }

  @Override
  public CompletableFuture<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> action, Executor pool) {
    return super.acceptEitherAsync(other, action, tracking(pool));
  }

  @Override
  public CompletableFuture<Void> runAfterEitherAsync(
      CompletionStage<?> other, Runnable action, Executor pool) {
    return super.runAfterEitherAsync(other, action, tracking(pool));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> action, Executor pool) {
    return super.thenComposeAsync(action, tracking(pool));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> action, Executor pool) {
    return super.whenCompleteAsync(action, tracking(pool));
  }

  @Override
  public <U> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> action, Executor pool) {
    return super.handleAsync(action, tracking(pool));
  }

  @Override
  public CompletableFuture<T> exceptionallyAsync(
      Function<Throwable, ? extends T> action, Executor pool) {
    return super.exceptionallyAsync(action, tracking(pool));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> action, Executor pool) {
    return super.exceptionallyComposeAsync(action, tracking(pool));
  }

  /** The JDK replaces the common pool if that is too small, but would not know it once wrapped. */
  @SuppressWarnings("ReferenceEquality")
  private Executor tracking(Executor given) {
    requireNonNull(given, "executor is null");
    Executor pool = given == ForkJoinPool.commonPool() ? super.defaultExecutor() : given;
    return task -> AsyncStage.execute(task, pool, source);
  }
}
