package dev.fenceline.device.cluster;

import java.util.Objects;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a launch throws: the failure that began it all, with unrelated later ones suppressed. */
final class LaunchFailure {
  private static final int MOST_SUPPRESSED = 8;
  private static final int MOST_CAUSES = 16;

  /** Written under this object's lock. Members read it without. */
  private volatile @Nullable CompletionException first;

  /** Returns the exception if it is the launch's first, and otherwise null. Any thread. */
  synchronized @Nullable CompletionException add(Supplier<String> what, Throwable thrown) {
    CompletionException known = first;
    // A member that throws may leave on the way out, and the others then report that first.
    if (known == null || (known.getCause() instanceof BrokenBarrierException && !isEcho(thrown))) {
      CompletionException fresh =
          new CompletionException("a cluster launch " + what.get(), rootOf(thrown));
      if (known != null) {
        fresh.addSuppressed(known);
      }
      first = fresh;
    } else if (!isEcho(thrown) && isNews(thrown, known)) {
      known.addSuppressed(thrown);
    }
    return known == null ? first : null;
  }

  @Nullable CompletionException exception() {
    return first;
  }

  private static Throwable rootOf(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return thrown instanceof BrokenBarrierException && cause != null ? cause : thrown;
  }

  /**
   * A kernel may wrap what the launch's own end makes it throw. A chain of causes may be a loop.
   */
  private static boolean isEcho(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .anyMatch(
            cause ->
                cause instanceof InterruptedException || cause instanceof BrokenBarrierException);
  }

  private static boolean isNews(Throwable thrown, CompletionException known) {
    return thrown != known
        && thrown != known.getCause()
        && thrown.getCause() != known.getCause()
        && known.getSuppressed().length < MOST_SUPPRESSED;
  }
}
