package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The wait of a derived future for a stage that the executor did not make, as in {@code
 * thenCompose} or {@code thenCombine}. The future is given a copy of that stage, and this completes
 * the copy as the task of an {@link AsyncStage}. So a drain waits for the stage, and what follows
 * is the executor's own work on whichever thread it runs.
 *
 * <p>The wait ends once: when the foreign stage is done, or else when the derived future is.
 */
final class ForeignWait<U extends @Nullable Object> implements Runnable {
  /**
   * The JDK unwinds a chain of composed futures in a loop, but each copy takes a nested call. So a
   * helper goes on with a chain that is deeper than this.
   */
  private static final int DEEPEST = 16;

  /** The future whose method was called. */
  private final AsyncTrackingFuture<?> own;

  private final CompletableFuture<U> copy = new CompletableFuture<>();

  /** Set by the thread that ends the wait, which then loads {@code stage}. */
  private final AtomicBoolean hasEnded = new AtomicBoolean();

  // The thread that follows the stage writes these, and then loads hasEnded. A drain loads them.
  private volatile @Nullable CompletableFuture<U> foreign;
  private volatile @Nullable AsyncStage stage;

  /** Written by the thread that attaches the continuation, for a drain. */
  private volatile @Nullable CompletableFuture<?> derived;

  /** Set by a draining thread. Two may both do that. */
  private volatile boolean isGivenToAHelper;

  // The thread that ends the wait writes these, before it runs the stage or hands it to a helper.
  private @Nullable Object value;
  private @Nullable Throwable failure;

  private ForeignWait(AsyncTrackingFuture<?> own) {
    this.own = own;
  }

  /** Has {@code attach} derive a future that needs both stages, from the other or from its copy. */
  static <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> both(
      AsyncTrackingFuture<?> own,
      CompletionStage<U> other,
      Function<CompletionStage<U>, CompletableFuture<V>> attach) {
    CompletableFuture<U> future = other.toCompletableFuture();
    if (future.isDone() || own.isOfTheSameExecutor(future)) {
      return attach.apply(future);
    }
    ForeignWait<U> wait = new ForeignWait<>(own);
    CompletableFuture<V> derived = wait.endingWith(attach.apply(wait.copy));
    wait.follow(future, future);
    // Whichever stage is second runs the action, as with plain futures.
    EventFuture.whenDone(own, (result, thrown) -> wait.endIfOverdue());
    return derived;
  }

  /**
   * The same for one that needs either. A stage that is done gets a copy too, since the JDK would
   * derive a plain future from it. The loser may live for long, so it is watched through {@code
   * anyOf}, which leaves nothing on it.
   */
  static <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> either(
      AsyncTrackingFuture<?> own,
      CompletionStage<U> other,
      Function<CompletionStage<U>, CompletableFuture<V>> attach) {
    CompletableFuture<U> future = other.toCompletableFuture();
    if (own.isOfTheSameExecutor(future)) {
      return attach.apply(future);
    }
    ForeignWait<U> wait = new ForeignWait<>(own);
    CompletableFuture<V> derived = wait.endingWith(attach.apply(wait.copy));
    wait.follow(future, CompletableFuture.anyOf(future, wait.copy));
    return derived;
  }

  /** The same for the stage that an action is going to return. */
  static <A extends @Nullable Object, U extends @Nullable Object> CompletableFuture<U> compose(
      AsyncTrackingFuture<?> own,
      Function<? super A, ? extends CompletionStage<U>> action,
      Function<Function<A, CompletionStage<U>>, CompletableFuture<U>> attach) {
    requireNonNull(action, "action is null");
    ForeignWait<U> wait = new ForeignWait<>(own);
    return wait.endingWith(attach.apply(input -> wait.copyIfForeign(action.apply(input))));
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // The value is that of a stage of the copy's type.
  public void run() {
    if (failure == null) {
      copy.complete((U) value);
    } else {
      copy.completeExceptionally(failure);
    }
  }

  /**
   * Whether a drain waits for this. While neither stage is done, it waits for the executor's own
   * one, unless only the close can complete that.
   */
  boolean isDue() {
    return !isDone(derived) && (own.isDone() || isDone(foreign));
  }

  /** For a drain, which runs no user's code on its own thread. */
  void endOnAHelperIfOverdue() {
    if (isOverdue() && !isGivenToAHelper) {
      own.source.completer.relay.execute(this::endIfOverdue);
      isGivenToAHelper = true;
    }
  }

  private void endIfOverdue() {
    if (isOverdue()) {
      EventFuture.whenDone(requireNonNull(foreign), this::end);
    }
  }

  /** The end may stand behind another continuation of the foreign stage, which may wait for it. */
  private boolean isOverdue() {
    return stage != null && isDone(foreign) && !hasEnded.get();
  }

  private static boolean isDone(@Nullable CompletableFuture<?> future) {
    return future != null && future.isDone();
  }

  private CompletableFuture<U> copyIfForeign(CompletionStage<U> other) {
    CompletableFuture<U> future = other.toCompletableFuture();
    if (future.isDone() || own.isOfTheSameExecutor(future)) {
      return future;
    }
    follow(future, future);
    return copy;
  }

  private void follow(CompletableFuture<U> future, CompletableFuture<?> watched) {
    foreign = future;
    AsyncStage listed = AsyncStage.listed(this, own.source, /* pool= */ null);
    stage = listed;
    if (isDone(derived) && hasEnded.get()) {
      listed.unlist();
    } else {
      EventFuture.whenDone(watched, this::end);
    }
  }

  private <V extends @Nullable Object> CompletableFuture<V> endingWith(
      CompletableFuture<V> future) {
    derived = future;
    EventFuture.whenDone(future, (result, thrown) -> abandon());
    return future;
  }

  private void end(@Nullable Object result, @Nullable Throwable thrown) {
    if (hasEnded.getAndSet(true)) {
      return;
    }
    value = result;
    failure = thrown;
    AsyncStage listed = requireNonNull(stage);
    try {
      if (AsyncStage.depth() < DEEPEST) {
        listed.run();
      } else {
        own.source.completer.relay.execute(listed);
      }
    } catch (RuntimeException | Error noMemoryOrThread) {
      run(); // Nobody else would, and the JDK drops what a continuation throws.
      listed.unlist();
    }
  }

  /** The derived future is done, so it ignores the copy's value. */
  private void abandon() {
    if (!hasEnded.getAndSet(true)) {
      run();
      AsyncStage listed = stage;
      if (listed != null) {
        listed.unlist();
      }
    }
  }
}
