package dev.fenceline.executor.memory;

import dev.fenceline.executor.event.EventFuture;
import dev.fenceline.executor.event.Role;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait at a pool's limit. For the holder of the pool's lock, unless stated.
 *
 * <p>A change, or a thread that leaves, wakes only the first thread of each size. So a release
 * costs the same however many wait. A thread joins, clears its news, and only then looks at the
 * pool, so no change is missed.
 *
 * <p>Later threads may take what the oldest waiter cannot use, since they may hold a buffer that it
 * needs, and release that only once they have a second. To keep them from passing it for ever, they
 * are held back for the first quarter of each doubling of its wait. Those pauses grow until one is
 * long enough for the pool to drain, and each of them ends, so they cause no deadlock. There is no
 * pause while the buffers that stayed in use through the last doubling leave it no room.
 */
final class BlockedAcquires {
  /** The oldest waiter holds nobody back until it has waited for about 34 ms. */
  private static final long PATIENCE_NANOS = 1 << 25;

  private final Map<Long, Set<Place>> bySize = new HashMap<>();

  /** The first of each size, oldest first. The lock's holder stores it, and any thread loads it. */
  private volatile List<Place> firsts = List.of();

  /** The future is done once the thread's queue has failed, or has been closed and has ended. */
  Place join(long size, CompletableFuture<?> endOfQueue, Stock<?> stock) {
    Place place = new Place(size, endOfQueue);
    place.acquiresAtDoubling = stock.acquires();
    bySize.computeIfAbsent(size, key -> new LinkedHashSet<>()).add(place);
    listFirsts();
    return place;
  }

  /** A second call does nothing. */
  void leave(Place place) {
    Set<Place> others = bySize.get(place.size);
    if (others == null || !others.remove(place)) {
      return;
    }
    if (others.isEmpty()) {
      bySize.remove(place.size);
    }
    listFirsts();
    wakeFirsts();
  }

  /**
   * How much longer a thread, with or without a place, must leave the pool to the oldest waiter.
   */
  long nanosToHoldBack(@Nullable Place place, Stock<?> stock) {
    Place oldest = firsts.isEmpty() ? null : firsts.get(0);
    if (oldest == null || oldest == place) {
      return 0;
    }
    long waited = System.nanoTime() - oldest.since;
    long doubledAt = Long.highestOneBit(waited);
    if (doubledAt >= PATIENCE_NANOS && doubledAt != oldest.doubledAt) {
      oldest.doubledAt = doubledAt;
      oldest.mayFit = stock.fitsBesideUsesUpTo(oldest.acquiresAtDoubling, oldest.size);
      oldest.acquiresAtDoubling = stock.acquires();
    }
    return oldest.mayFit ? Math.max(0, doubledAt + doubledAt / 4 - waited) : 0;
  }

  /** Any thread. Lock-free. */
  void wakeFirsts() {
    for (Place place : firsts) {
      place.wake();
    }
  }

  void wakeAll() {
    bySize.values().forEach(places -> places.forEach(Place::wake));
  }

  private void listFirsts() {
    firsts =
        bySize.values().stream()
            .map(places -> places.iterator().next())
            .sorted((one, other) -> Long.signum(one.since - other.since))
            .toList();
  }

  /** One thread's wait. Its methods need no lock. */
  static final class Place {
    final CompletableFuture<?> endOfQueue;
    private final long size;
    private final long since = System.nanoTime();
    private final Runnable waker = SystemParker.INSTANCE.waker();

    // Guarded by the lock: what was found as its wait last doubled.
    private long doubledAt;
    private long acquiresAtDoubling;
    private boolean mayFit;

    /** Set by any thread, which then unparks this one. */
    private volatile boolean hasNews;

    private Place(long size, CompletableFuture<?> endOfQueue) {
      this.size = size;
      this.endOfQueue = endOfQueue;
      EventFuture.whenDone(endOfQueue, (value, failure) -> wake());
    }

    /** It clears the news before it returns. */
    void await(Deadline deadline) throws InterruptedException {
      BooleanSupplier isDue = () -> hasNews;
      Role.noteParkedFor(isDue);
      try {
        SystemParker.INSTANCE.parkUntil(isDue, deadline);
        hasNews = false;
      } finally {
        Role.noteParkedFor(null);
      }
    }

    private void wake() {
      hasNews = true;
      waker.run();
    }
  }
}
