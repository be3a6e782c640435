package dev.fenceline.executor.event;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Where one runner is among {@link CommandFutures}, so that others can see it stuck there. */
final class CommandCursor {
  /** True once the runner has been replaced, and should begin no further future. */
  final BooleanSupplier isReplaced;

  private final boolean isOnAHelper;

  /** The runner stores it before it makes that future done, which publishes it. */
  private final AtomicReference<@Nullable CommandCompletion<?>> current = new AtomicReference<>();

  CommandCursor(BooleanSupplier isReplaced, boolean isOnAHelper) {
    this.isReplaced = isReplaced;
    this.isOnAHelper = isOnAHelper;
  }

  /** The runner only. */
  void complete(CommandCompletion<?> command) {
    current.setRelease(command);
    command.complete();
    if (isOnAHelper) {
      Thread.interrupted(); // A continuation's interrupt must not reach the next one.
    }
  }

  /** The runner only. */
  void clear() {
    current.set(null);
  }

  @Nullable CommandCompletion<?> current() {
    return current.get();
  }

  /** The present command, if its future is done and has continuations that have not begun. */
  @Nullable CommandCompletion<?> withWaitingContinuations() {
    CommandCompletion<?> seen = current.get();
    return seen != null && seen.future.isDone() && seen.future.getNumberOfDependents() > 0
        ? seen
        : null;
  }
}
