package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Timeout;
import dev.fenceline.executor.failure.Log;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Resources whose work has been stopped, and which are not closed yet. They may have to wait for
 * something that a cancelled queue waited for (G11). That queue has finished, so nothing else in
 * the executor would show them. The dump lists each, a drain waits for it, and it is logged once it
 * has waited for the grace period. Any thread may call any method, and none runs a user's code.
 */
public final class PendingCleanups {
  /** An ordinary stop must not be logged, however short the grace period is. */
  private static final long EARLIEST_WARNING_NANOS = 1_000_000_000;

  // Any thread changes these.
  private final ConcurrentSkipListSet<Cleanup> pending = new ConcurrentSkipListSet<>();
  private final AtomicLong serials = new AtomicLong();

  private final long warnAfterNanos;

  PendingCleanups(long graceNanos) {
    this.warnAfterNanos = Math.max(EARLIEST_WARNING_NANOS, graceNanos);
  }

  /**
   * Lists some resources until the returned action is run.
   *
   * @param owner what messages call their holder
   * @param obstacle gives what they are waiting for, or null if that is nothing
   */
  public Runnable add(String owner, Supplier<@Nullable Leaf> obstacle) {
    Cleanup cleanup = new Cleanup(serials.incrementAndGet(), owner, obstacle);
    Timeout warning =
        Timeout.after(
            warnAfterNanos, () -> FutureCompleter.runOnACommonHelper(() -> warn(cleanup)));
    Runnable remove =
        () -> {
          pending.remove(cleanup);
          warning.cancel();
        };
    try {
      pending.add(cleanup);
    } catch (OutOfMemoryError full) {
      remove.run(); // The set may have linked it already.
      throw full;
    }
    return remove;
  }

  boolean isEmpty() {
    return pending.isEmpty();
  }

  /** One line of a dump for each pending cleanup. */
  List<String> describe() {
    return pending.stream().map(Cleanup::describe).toList();
  }

  private void warn(Cleanup cleanup) {
    if (pending.contains(cleanup)) {
      Log.warn(
          "%s. That has lasted %s: end whatever a request waits for when the request ends"
              .formatted(cleanup.describe(), Duration.ofNanos(warnAfterNanos)),
          null);
    }
  }

  private record Cleanup(long serial, String owner, Supplier<@Nullable Leaf> obstacle)
      implements Comparable<Cleanup> {
    String describe() {
      Leaf awaited = obstacle.get();
      return awaited == null
          ? owner + " has stopped, and is closing its resources"
          : "%s has stopped, and keeps its resources while it waits for %s"
              .formatted(owner, awaited);
    }

    @Override
    public int compareTo(Cleanup other) {
      return Long.compare(serial, other.serial);
    }
  }
}
