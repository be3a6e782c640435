package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Link;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What an {@link EventFuture} stands for, and so does each future that is derived from it. */
public abstract class FutureSource extends Link {
  /** The one whose threads complete the future. */
  final FutureCompleter completer;

  FutureSource(FutureCompleter completer) {
    this.completer = completer;
  }

  /** Null once the future is done and the point's work is over. */
  protected abstract @Nullable Point point();

  /** The future that the library completes. */
  abstract EventFuture<?> ownFuture();

  /**
   * Runs just before a user's call cancels or completes that future. Returns true if a helper may
   * make that call first, on the user's behalf.
   */
  abstract boolean beforeUserCompletes(BooleanSupplier call);

  /** Makes a call that completes the future, and so may run its continuations. */
  boolean runContinuations(BooleanSupplier completion) {
    return completion.getAsBoolean();
  }

  /** The action may be run just before the future completes, with its event or by its user. */
  void beforeCompleting(Runnable action) {}

  /** Runs those actions, on a thread that may run continuations. */
  void runLastActions() {}

  final boolean isEventComplete() {
    Point own = point();
    return own == null || own.isComplete();
  }

  /**
   * Logs a failure that was collected for the future, if that is done and has another outcome. One
   * that has no cause is a cancel or a timeout, which nobody needs to be told of.
   */
  @SuppressWarnings("ReferenceEquality")
  protected final void logUnlessGiven(@Nullable Throwable failure) {
    Throwable cause = failure == null ? null : failure.getCause();
    if (cause == null) {
      return;
    }
    Throwable given = ownFuture().failureNow();
    if (given == null || (given != cause && given.getCause() != cause)) {
      logUnreported(requireNonNull(failure));
    }
  }

  protected static void logUnreported(Throwable failure) {
    Log.warn("a future was cancelled or completed before it could report this", failure);
  }
}
