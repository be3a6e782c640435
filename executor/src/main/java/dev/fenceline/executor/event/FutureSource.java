package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Link;
import java.util.concurrent.CancellationException;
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
   * Logs a failure that was reserved for the future, unless somebody has been given it. Call this
   * once the future is done, since its user or the watchdog may have overtaken the failure.
   */
  protected final void logIfUndelivered(Failure reserved) {
    Fault fault = reserved.fault();
    if (!hasFailedWith(fault.cause()) && fault.tryTakeUndelivered()) {
      logUnreported("that " + reserved.describeOrigin(), fault.cause());
    }
  }

  /**
   * Logs an outcome that the future has just refused, since making it counted as its delivery. A
   * cancel needs no log, and neither does a failure that another helper gave the future first.
   */
  protected final void logRefused(@Nullable Throwable outcome) {
    Throwable cause = outcome == null ? null : outcome.getCause();
    if (cause != null && !(cause instanceof CancellationException) && !hasFailedWith(cause)) {
      logUnreported("this", requireNonNull(outcome));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  protected final boolean hasFailedWith(Throwable cause) {
    Throwable given = ownFuture().failureNow();
    return given != null && (given == cause || given.getCause() == cause);
  }

  protected static void logUnreported(String what, Throwable failure) {
    Log.warn("a future was cancelled or completed before it could report " + what, failure);
  }
}
