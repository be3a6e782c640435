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

/**
 * The threads that wait at a pool's limit. For the holder of the pool's lock, unless stated.
 *
 * <p>A change wakes only the first thread of each size, and one that leaves wakes the next. So a
 * release costs the same however many wait. A thread joins, clears its news, and only then looks at
 * the pool, so no change is missed.
 */
final class BlockedAcquires {
  private final Map<Long, Set<Place>> bySize = new HashMap<>();

  /** The first of each size. The lock's holder stores it, and any thread loads it. */
  private volatile List<Place> firsts = List.of();

  /** The future is done once the thread's queue has failed, or has been closed and has ended. */
  Place join(long size, CompletableFuture<?> endOfQueue) {
    Place place = new Place(size, endOfQueue);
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
    if (!others.isEmpty()) {
      others.iterator().next().wake();
    }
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
    firsts = bySize.values().stream().map(places -> places.iterator().next()).toList();
  }

  /** One thread's wait. Its methods need no lock. */
  static final class Place {
    final CompletableFuture<?> endOfQueue;
    private final long size;
    private final Runnable waker = SystemParker.INSTANCE.waker();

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
