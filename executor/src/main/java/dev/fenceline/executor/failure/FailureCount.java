package dev.fenceline.executor.failure;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The failures that a queue has carried on from since its last barrier: the first, and how many. An
 * event keeps the count that was open when it was recorded, and fails if it covers the first.
 * Throwing that closes the count, so later events start clean and earlier ones stay failed.
 *
 * <p>A timed device finds failures out of order, so one may be thrown while earlier commands can
 * still fail. Such a count is linked to the next, where its events then look too.
 */
public final class FailureCount {
  /** Any thread that reports a failure or passes a barrier replaces it. */
  private final AtomicReference<Score> score = new AtomicReference<>(new Score(null, 0, false));

  /** Set once, by any thread that finds this closed too soon, before the next is in use. */
  private final AtomicReference<@Nullable FailureCount> next = new AtomicReference<>();

  /**
   * Counts a failure and files it. All but the first count as collected. Returns false if the count
   * has closed.
   */
  public boolean tryAdd(Failure failure, Consumer<Failure> file) {
    Fault fault = failure.fault();
    Failure own = Failure.at(failure.origin(), failure.position(), fault.copyWith(this));
    while (true) {
      Score seen = score();
      if (seen.closed) {
        return false;
      }
      boolean isFirst = seen.first == null || own.position() < seen.first.position();
      if (score.compareAndSet(seen, new Score(isFirst ? own : seen.first, seen.count + 1, false))) {
        file.accept(own);
        Optional.ofNullable(isFirst ? seen.first : own).ifPresent(other -> other.fault().dismiss());
        return true;
      }
    }
  }

  /** The first failure, if it lies before a point. Final once that point has settled. */
  public @Nullable Failure firstBefore(long point) {
    for (FailureCount failureCount = this;
        failureCount != null;
        failureCount = failureCount.next.get()) {
      Failure first = failureCount.score().first;
      if (first != null && first.position() < point) {
        return first;
      }
    }
    return null;
  }

  /** For a closed count: the one to follow it, in a queue that has settled this far. */
  public FailureCount successor(long settled) {
    if (requireNonNull(score().first).position() <= settled) {
      return new FailureCount();
    }
    return requireNonNull(next.updateAndGet(seen -> seen != null ? seen : new FailureCount()));
  }

  /** For a barrier that is about to throw a failure: closes its count, and says if it had one. */
  public static boolean closeAt(Failure failure) {
    FailureCount failureCount = failure.fault().failureCount;
    if (failureCount != null) {
      failureCount.score.updateAndGet(seen -> new Score(seen.first, seen.count, true));
    }
    return failureCount != null;
  }

  public boolean isClosed() {
    return score().closed;
  }

  long count() {
    return score().count;
  }

  private Score score() {
    return requireNonNull(score.get());
  }

  private record Score(@Nullable Failure first, long count, boolean closed) {}
}
