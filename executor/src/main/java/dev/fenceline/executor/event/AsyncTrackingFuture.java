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

/**
 * A future whose continuations a drain can follow when they leave the executor's threads. Each task
 * that it gives to a pool is an {@link AsyncStage}, and each wait for a stage of somebody else's is
 * a {@link ForeignWait}.
 */
abstract sealed class AsyncTrackingFuture<T extends @Nullable Object> extends CompletableFuture<T>
    permits EventFuture {
  final FutureContext context;

  AsyncTrackingFuture(FutureContext context) {
    this.context = context;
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
  public <U, V> CompletableFuture<V> thenCombine(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
    return ForeignWait.both(this, other, stage -> super.thenCombine(stage, action));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
    return ForeignWait.both(this, other, stage -> super.thenCombineAsync(stage, action));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other,
      BiFunction<? super T, ? super U, ? extends V> action,
      Executor pool) {
    return ForeignWait.both(
        this, other, stage -> super.thenCombineAsync(stage, action, tracking(pool)));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBoth(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
    return ForeignWait.both(this, other, stage -> super.thenAcceptBoth(stage, action));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
    return ForeignWait.both(this, other, stage -> super.thenAcceptBothAsync(stage, action));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor pool) {
    return ForeignWait.both(
        this, other, stage -> super.thenAcceptBothAsync(stage, action, tracking(pool)));
  }

  @Override
  public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
    return ForeignWait.both(this, other, stage -> super.runAfterBoth(stage, action));
  }

  @Override
  public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
    return ForeignWait.both(this, other, stage -> super.runAfterBothAsync(stage, action));
  }

  @Override
  public CompletableFuture<Void> runAfterBothAsync(
      CompletionStage<?> other, Runnable action, Executor pool) {
    return ForeignWait.both(
        this, other, stage -> super.runAfterBothAsync(stage, action, tracking(pool)));
  }

  @Override
  public <U> CompletableFuture<U> applyToEither(
      CompletionStage<? extends T> other, Function<? super T, U> action) {
    return ForeignWait.either(this, other, stage -> super.applyToEither(stage, action));
  }

  @Override
  public <U> CompletableFuture<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> action) {
    return ForeignWait.either(this, other, stage -> super.applyToEitherAsync(stage, action));
  }

  @Override
  public <U> CompletableFuture<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> action, Executor pool) {
    return ForeignWait.either(
        this, other, stage -> super.applyToEitherAsync(stage, action, tracking(pool)));
  }

  @Override
  public CompletableFuture<Void> acceptEither(
      CompletionStage<? extends T> other, Consumer<? super T> action) {
    return ForeignWait.either(this, other, stage -> super.acceptEither(stage, action));
  }

  @Override
  public CompletableFuture<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> action) {
    return ForeignWait.either(this, other, stage -> super.acceptEitherAsync(stage, action));
  }

  @Override
  public CompletableFuture<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> action, Executor pool) {
    return ForeignWait.either(
        this, other, stage -> super.acceptEitherAsync(stage, action, tracking(pool)));
  }

  @Override
  public CompletableFuture<Void> runAfterEither(CompletionStage<?> other, Runnable action) {
    return ForeignWait.either(this, other, stage -> super.runAfterEither(stage, action));
  }

  @Override
  public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
    return ForeignWait.either(this, other, stage -> super.runAfterEitherAsync(stage, action));
  }

  @Override
  public CompletableFuture<Void> runAfterEitherAsync(
      CompletionStage<?> other, Runnable action, Executor pool) {
    return ForeignWait.either(
        this, other, stage -> super.runAfterEitherAsync(stage, action, tracking(pool)));
  }

  @Override
  public <U> CompletableFuture<U> thenCompose(
      Function<? super T, ? extends CompletionStage<U>> action) {
    return ForeignWait.<T, U>compose(this, action, call -> super.thenCompose(call));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> action) {
    return ForeignWait.<T, U>compose(this, action, call -> super.thenComposeAsync(call));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> action, Executor pool) {
    return ForeignWait.<T, U>compose(
        this, action, call -> super.thenComposeAsync(call, tracking(pool)));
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
  public CompletableFuture<T> exceptionallyCompose(
      Function<Throwable, ? extends CompletionStage<T>> action) {
    return ForeignWait.<Throwable, T>compose(
        this, action, call -> super.exceptionallyCompose(call));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> action) {
    return ForeignWait.<Throwable, T>compose(
        this, action, call -> super.exceptionallyComposeAsync(call));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> action, Executor pool) {
    return ForeignWait.<Throwable, T>compose(
        this, action, call -> super.exceptionallyComposeAsync(call, tracking(pool)));
  }

  /** The JDK replaces the common pool if that is too small, but would not know it once wrapped. */
  @SuppressWarnings("ReferenceEquality")
  private Executor tracking(Executor given) {
    requireNonNull(given, "executor is null");
    Executor pool = given == ForkJoinPool.commonPool() ? super.defaultExecutor() : given;
    return task -> AsyncStage.execute(task, pool, context);
  }
}
