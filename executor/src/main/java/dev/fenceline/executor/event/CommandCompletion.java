package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Causes;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Ties the future of one command to its place among its queue's {@link CommandFutures}. */
public abstract class CommandCompletion<T extends @Nullable Object> extends FutureSource {
  public final EventFuture<T> future;

  /** The position after the command. Its producer writes it, before it lists this. */
  public long end;

  protected CommandCompletion(FutureCompleter completer) {
    super(completer);
    this.future = completer.newFuture(this);
  }

  /** Whether its user has cancelled or completed the future, so that the command must not begin. */
  public final boolean isWithdrawn() {
    return hasUsersCall();
  }

  /** For a future that no user has been given. */
  public final void withdraw() {
    boolean unused = tryNoteUsersCall(() -> false);
  }

  /**
   * For a complete point: gives the future its outcome, and runs the continuations that have not
   * begun. Several threads may do so at once.
   */
  protected abstract void complete();

  /**
   * A point that completes no later than this command, and lies as far on as it can. Null if the
   * queue has not accepted the command.
   */
  protected abstract @Nullable Leaf nextTrigger();

  /**
   * For a helper: completes the future, and logs each failure that it could not report.
   *
   * @param thrown what the command threw; it is logged only if it was reserved
   * @param stop what has stopped the queue or key of the given name, if that reaches the command
   */
  protected final void completeAndLog(
      T value,
      @Nullable Throwable thrown,
      @Nullable Failure stop,
      String name,
      ExceptionFactory<?> exceptions) {
    FutureFailure failure;
    if ((thrown == null && stop == null) || isWithdrawn() || future.isDone()) {
      failure = null; // It succeeds, or has another outcome, or is about to get one.
    } else if (thrown != null) {
      failure = new FutureFailure(Causes.wrap(thrown), /* needsLog= */ false);
    } else {
      requireNonNull(stop);
      failure =
          FutureFailure.of(
              stop.isOwnCancel() ? cancellation(stop) : stop.collect(name, exceptions), stop);
    }
    giveOutcome(value, failure);
    logUndelivered();
  }

  protected static CancellationException cancellation(Failure cancel) {
    return new CancellationException(cancel.describe(cancel.origin()));
  }

  @Override
  final EventFuture<?> ownFuture() {
    return future;
  }

  @Override
  final boolean beforeUserCompletes(BooleanSupplier call) {
    return tryNoteUsersCall(call);
  }
}
