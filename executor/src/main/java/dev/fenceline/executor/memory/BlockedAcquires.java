package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.EventFuture;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.event.Role;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Waiter;
import java.util.ArrayList;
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
 * <p>A release wakes only the first thread of each size, and one that leaves wakes the next. So a
 * release costs the same however many wait. A thread clears its news under the lock, after it has
 * found nothing there, so no later change is missed.
 */
final class BlockedAcquires {
  private final Map<Long, Set<Place>> bySize = new HashMap<>();

  void join(Place place) {
    bySize.computeIfAbsent(place.size, size -> new LinkedHashSet<>()).add(place);
  }

  void leave(Place place) {
    place.stopWatching();
    place.failureOfQueue.cancel(false);
    Set<Place> others = requireNonNull(bySize.get(place.size));
    others.remove(place);
    if (others.isEmpty()) {
      bySize.remove(place.size);
    } else {
      others.iterator().next().wake();
    }
  }

  void wakeFirsts() {
    if (!bySize.isEmpty()) {
      bySize.values().forEach(places -> places.iterator().next().wake());
    }
  }

  void wakeAll() {
    bySize.values().forEach(places -> places.forEach(Place::wake));
  }

  /** One thread's wait. */
  static final class Place {
    private final long size;
    private final CompletableFuture<?> failureOfQueue;
    private final Runnable waker = SystemParker.INSTANCE.waker();
    private final List<Waiter> watches = new ArrayList<>();

    /** Set by any thread, which then unparks this one. */
    private volatile boolean hasNews;

    /** The future is done once the thread's queue has failed, or has been closed and has ended. */
    Place(long size, CompletableFuture<?> failureOfQueue) {
      this.size = size;
      this.failureOfQueue = failureOfQueue;
      EventFuture.whenDone(failureOfQueue, (value, failure) -> wake());
    }

    /** Has the thread woken as any of some releases comes nearer to settling. */
    void prepareToWait(List<Point> releases) {
      stopWatching();
      hasNews = false;
      for (Point release : releases) {
        Leaf obstacle = release.settled().firstIncomplete();
        if (obstacle == null) {
          hasNews = true;
        } else {
          watches.add(obstacle.whenComplete(this::wake));
        }
      }
    }

    /** Without the lock. */
    void await(Deadline deadline) throws InterruptedException {
      BooleanSupplier isDue = () -> hasNews;
      Role.noteParkedFor(isDue);
      try {
        SystemParker.INSTANCE.parkUntil(isDue, deadline);
      } finally {
        Role.noteParkedFor(null);
      }
    }

    /** Any thread. */
    private void wake() {
      hasNews = true;
      waker.run();
    }

    private void stopWatching() {
      watches.forEach(Waiter::cancel);
      watches.clear();
    }
  }
}
