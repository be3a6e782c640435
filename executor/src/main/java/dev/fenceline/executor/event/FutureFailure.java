package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.Failure;
import org.jspecify.annotations.Nullable;

/**
 * What a future is about to fail with. Making the exception counts as telling the user, so it is
 * logged if the future gets another outcome at the last moment.
 *
 * @param exception has a cause, if it needs a log
 * @param needsLog false if it tells only of a cancel or an abort, or is logged in another way. The
 *     exception's type cannot say so, since a command may throw a cancellation of its own.
 */
public record FutureFailure(Throwable exception, boolean needsLog) {
  /** For an exception that tells of the given failure. */
  public static FutureFailure of(Throwable exception, Failure told) {
    return new FutureFailure(exception, needsLog(told));
  }

  /** The same for an exception that tells of all the failures of a point. Null if there is none. */
  public static @Nullable FutureFailure ofPoint(@Nullable Throwable exception, Point told) {
    return exception == null
        ? null
        : new FutureFailure(
            exception, told.leaves().stream().anyMatch(leaf -> needsLog(leaf.failure())));
  }

  private static boolean needsLog(@Nullable Failure failure) {
    return failure != null && !failure.fault().isDeliberate();
  }
}
