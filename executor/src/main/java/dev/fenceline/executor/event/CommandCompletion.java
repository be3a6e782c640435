package dev.fenceline.executor.event;

import org.jspecify.annotations.Nullable;

/** Ties the future of one command to its place among its queue's {@link CommandFutures}. */
public abstract class CommandCompletion<T extends @Nullable Object> extends FutureSource {
  public final EventFuture<T> future;

  /** The position after the command. Its producer writes it, before it lists this. */
  public long end;

  /** Set by a user's thread before it makes the future done. That pairs with the device's load. */
  private volatile boolean isWithdrawn;

  protected CommandCompletion(FutureCompleter completer) {
    super(completer);
    this.future = completer.newFuture(this);
  }

  /** Whether its user has cancelled or completed the future, so that the command must not begin. */
  public final boolean isWithdrawn() {
    return isWithdrawn;
  }

  public final void withdraw() {
    isWithdrawn = true;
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

  protected final void completeWith(@Nullable T value, @Nullable Throwable failure) {
    future.completeWith(value, failure);
  }

  @Override
  final EventFuture<?> ownFuture() {
    return future;
  }

  @Override
  final void beforeUserCompletes() {
    withdraw();
  }
}
