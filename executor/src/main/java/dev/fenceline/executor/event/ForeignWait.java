package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The wait of a derived future for a stage that the executor did not make, as in {@code
 * thenCompose} or {@code thenCombine}. The future is given a copy of that stage, which completes
 * only when this lets it. So a drain waits for the stage, and what follows is the executor's own
 * work on whichever thread it runs.
 *
 * <p>The wait ends once: when the foreign stage is done, or else when the derived future is. The
 * thread that completes the stage goes on with the continuations, as the task of an {@link
 * AsyncStage}. A worker or device thread leaves them to a helper.
 */
final class ForeignWait implements Runnable {
  /**
   * The JDK unwinds a chain of composed futures in a loop, but each copy takes a nested call. So a
   * helper goes on with a chain that is deeper than this.
   */
  private static final int DEEPEST = 16;

  private final FutureContext context;

  /** The copy waits for the future with which this is completed. */
  private final CompletableFuture<CompletableFuture<?>> trigger = new CompletableFuture<>();

  /** Set by the thread that ends the wait, which then loads {@code stage}. */
  private final AtomicBoolean hasEnded = new AtomicBoolean();

  /** The future whose method was called. Null for a composition, which begins once that is done. */
  private final @Nullable CompletableFuture<?> own;

  // The thread that follows the stage writes these, and then loads hasEnded. A drain loads them.
  private volatile @Nullable CompletableFuture<?> foreign;
  private volatile @Nullable AsyncStage stage;

  /** Written by the thread that attaches the continuation, for a drain. */
  private volatile @Nullable CompletableFuture<?> derived;

  private ForeignWait(FutureContext context, @Nullable CompletableFuture<?> own) {
    this.context = context.forDerived();
    this.own = own;
  }

  /** Has {@code attach} derive a future that needs both stages, from the other or from its copy. */
  static <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> both(
      AsyncTrackingFuture<?> own,
      CompletionStage<U> other,
      Function<CompletionStage<U>, CompletableFuture<V>> attach) {
    CompletableFuture<U> future = other.toCompletableFuture();
    if (future.isDone() || isCovered(future, own.context)) {
      return attach.apply(future);
    }
    ForeignWait wait = new ForeignWait(own.context, own);
    CompletableFuture<V> derived = wait.endingWith(attach.apply(wait.copyOf(future)));
    wait.follow(future, future);
    EventFuture.whenDone(own, (result, thrown) -> wait.endIfOverdue(mayThisThreadGoOn()));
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
    if (isCovered(future, own.context)) {
      return attach.apply(future);
    }
    ForeignWait wait = new ForeignWait(own.context, own);
    CompletableFuture<V> derived = wait.endingWith(attach.apply(wait.copyOf(future)));
    if (future.isDone()) {
      wait.completeTheCopy();
    } else {
      wait.follow(future, CompletableFuture.anyOf(future, derived));
    }
    return derived;
  }

  /** The same for the stage that an action is going to return. */
  static <A extends @Nullable Object, U extends @Nullable Object> CompletableFuture<U> compose(
      AsyncTrackingFuture<?> own,
      Function<? super A, ? extends CompletionStage<U>> action,
      Function<Function<A, CompletionStage<U>>, CompletableFuture<U>> attach) {
    requireNonNull(action, "action is null");
    ForeignWait wait = new ForeignWait(own.context, null);
    return wait.endingWith(attach.apply(input -> wait.copyIfForeign(action.apply(input))));
  }

  @Override
  public void run() {
    Completion current = Completion.current();
    if (current == null) {
      completeTheCopy();
    } else {
      current.runNested(this);
    }
  }

  /** Runs the continuations that have not begun. Several threads may do so at once. */
  void completeTheCopy() {
    trigger.complete(CompletableFuture.completedFuture(null));
  }

  /** For a runner that replaces one which is stuck in {@link #run}. */
  void resume() {
    if (hasWaitingContinuations()) {
      AsyncStage.listed(this, requireNonNull(stage).owners(), /* pool= */ null).run();
    }
  }

  boolean hasWaitingContinuations() {
    return trigger.getNumberOfDependents() > 0;
  }

  /**
   * Whether a drain waits for this. While neither stage is done, it waits for the executor's own
   * one, unless only the close can complete that.
   */
  boolean isDue() {
    return !isDone(derived) && (own == null || own.isDone() || isDone(foreign));
  }

  /** The end may stand behind another continuation of the foreign stage, which may wait for it. */
  void endIfOverdue(boolean mayGoOnHere) {
    if (stage != null && isDone(foreign)) {
      end(mayGoOnHere);
    }
  }

  /** Whether the future's continuations count for a drain as those of the context must. */
  private static boolean isCovered(CompletableFuture<?> future, FutureContext context) {
    return future instanceof AsyncTrackingFuture<?> ours
        && ours.context.completer() == context.completer()
        && (context.isForOutside() || !ours.context.isForOutside());
  }

  private static boolean isDone(@Nullable CompletableFuture<?> future) {
    return future != null && future.isDone();
  }

  private static boolean mayThisThreadGoOn() {
    return !Role.isService() && AsyncStage.depth() < DEEPEST;
  }

  private <U extends @Nullable Object> CompletableFuture<U> copyOf(CompletableFuture<U> future) {
    return trigger.thenCompose(awaited -> awaited).thenCompose(none -> future);
  }

  private <U extends @Nullable Object> CompletableFuture<U> copyIfForeign(
      CompletionStage<U> other) {
    CompletableFuture<U> future = other.toCompletableFuture();
    if (future.isDone() || isCovered(future, context)) {
      return future;
    }
    CompletableFuture<U> copy = copyOf(future);
    follow(future, future);
    return copy;
  }

  private void follow(CompletableFuture<?> future, CompletableFuture<?> watched) {
    foreign = future;
    boolean followsUnfinishedWork = own != null && !own.isDone();
    AsyncStage listed =
        AsyncStage.listed(
            this, AsyncStage.ownersOfATaskOf(context, followsUnfinishedWork), /* pool= */ null);
    stage = listed;
    if (isDone(derived) && hasEnded.get()) {
      listed.unlist();
    } else {
      EventFuture.whenDone(watched, (result, thrown) -> end(mayThisThreadGoOn()));
    }
  }

  private <V extends @Nullable Object> CompletableFuture<V> endingWith(
      CompletableFuture<V> future) {
    derived = future;
    EventFuture.whenDone(future, (result, thrown) -> end(/* mayGoOnHere= */ false));
    return future;
  }

  private void end(boolean mayGoOnHere) {
    AsyncStage listed = hasEnded.getAndSet(true) ? null : stage;
    if (listed == null) {
      return;
    }
    try {
      if (isDone(derived)) {
        return;
      }
      if (mayGoOnHere) {
        listed.run();
      } else {
        leaveToAHelper(listed.owners());
      }
    } catch (RuntimeException | Error noMemoryOrThread) {
      completeTheCopy(); // Nobody else would, and the JDK drops what a continuation throws.
    } finally {
      listed.unlist();
    }
  }

  /** A close that would have waited for the continuations on this thread waits for them there. */
  private void leaveToAHelper(List<FutureCompleter> ownersOfTheWait) {
    List<FutureCompleter> owners = FutureCompleter.ofThisThreadsWork();
    owners.addAll(ownersOfTheWait);
    Completion.completeOnAHelper(context.completer(), owners, trigger::complete);
  }
}
