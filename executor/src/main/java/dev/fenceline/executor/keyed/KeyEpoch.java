package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.failure.Failure;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a key from one cancel or reset to the next, which decides the outcome of its events.
 * The lock's holder writes all fields, before it settles the positions that they concern. That
 * pairs with an observer, which loads the position first.
 */
final class KeyEpoch {
  /** Only a reset replaces it, since the task that stops a key may be older than a cancel. */
  final Stop stop;

  /** What its events cover, beyond the tasks before them. */
  final WaitSources sources = new WaitSources(0);

  /** Its waits that have not been passed. A wait leaves only after any listing of its source. */
  final Queue<Placed> waits = new ConcurrentLinkedQueue<>();

  volatile @Nullable Failure cancel;

  KeyEpoch(Stop stop) {
    this.stop = stop;
  }

  /** The earliest failure before a point, so far. */
  @Nullable Failure failureBefore(long point) {
    Failure first = stop.failure;
    Failure other = cancel;
    if (first == null || (other != null && other.position() < first.position())) {
      first = other;
    }
    return first != null && first.position() < point ? first : null;
  }

  /** Why a key has stopped, once it has. */
  static final class Stop {
    volatile @Nullable Failure failure;

    /**
     * Whether its running task may never end, so that its failed events complete without settling.
     */
    volatile boolean isGivenUp;

    boolean completes(long point) {
      return isGivenUp && requireNonNull(failure).position() < point;
    }
  }
}
