package dev.fenceline.executor.failure;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Logs one executor's uncollected failures, each at most once, and only a few a second in full. The
 * rest are counted, for one summary. Any thread may call any method.
 */
final class FailureLog {
  static final int MOST_PER_SECOND = 10;
  private static final long SECOND_NANOS = 1_000_000_000;

  private final LongSupplier clock;
  private final ExceptionFactory<?> exceptions;

  /** Replaced by each thread that would log a failure. */
  private final AtomicReference<Second> second = new AtomicReference<>(new Second(0, 0));

  /** Replaced by each thread that leaves a failure out, and taken by the one that sums them up. */
  private final AtomicReference<@Nullable Omitted> omitted = new AtomicReference<>();

  FailureLog(LongSupplier clock, ExceptionFactory<?> exceptions) {
    this.clock = clock;
    this.exceptions = exceptions;
  }

  void log(Failure failure, String queue) {
    failure.fault().logOnce(() -> logOrCount(failure, queue));
  }

  private void logOrCount(Failure failure, String queue) {
    long now = clock.getAsLong();
    if (requireNonNull(second.updateAndGet(seen -> seen.plusOneAt(now))).count <= MOST_PER_SECOND) {
      Log.warn("nobody collected this failure", failure.toException(queue, exceptions));
    } else {
      omitted.updateAndGet(seen -> new Omitted(seen == null ? 1 : seen.count + 1, failure, queue));
    }
  }

  boolean hasOmitted() {
    return omitted.get() != null;
  }

  /** If the heap is full, the failures are counted again for the next call. */
  void logOmitted() {
    Omitted taken = omitted.getAndSet(null);
    if (taken == null) {
      return;
    }
    try {
      Log.warn(
          "nobody collected " + taken.count + " more failures, of which this is the last",
          taken.last.toException(taken.queue, exceptions));
    } catch (OutOfMemoryError full) {
      if (!omitted.compareAndSet(null, taken)) { // This allocates nothing, unless more have come.
        omitted.updateAndGet(later -> later == null ? taken : later.after(taken));
      }
      throw full;
    }
  }

  /** How many failures have come since a time. */
  private record Second(long start, long count) {
    Second plusOneAt(long now) {
      return count == 0 || now - start >= SECOND_NANOS
          ? new Second(now, 1)
          : new Second(start, count + 1);
    }
  }

  private record Omitted(long count, Failure last, String queue) {
    Omitted after(Omitted earlier) {
      return new Omitted(earlier.count + count, last, queue);
    }
  }
}
