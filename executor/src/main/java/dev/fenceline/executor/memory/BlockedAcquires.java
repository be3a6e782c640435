package dev.fenceline.executor.memory;

import dev.fenceline.executor.event.EventFuture;
import dev.fenceline.executor.event.Role;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.SystemParker;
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

  /**
   * The oldest waiter, which begins a chain of the first of each size, in the order of their age.
   * The lock's holder stores each link, and any thread loads it. A thread that walks the chain may
   * miss a place that is being added. That place then looks at the pool anyway: either it has just
   * joined, or the thread that is leaving wakes it.
   */
  private volatile @Nullable Place oldest;

  private long joined;

  /** The future is done once the thread's queue has failed, or has been closed and has ended. */
  Place join(long size, CompletableFuture<?> endOfQueue, Stock<?> stock) {
    Place first = oldest;
    while (first != null && first.size != size) {
      first = first.nextFirst;
    }
    Place place =
        new Place(
            size, joined++, endOfQueue, first == null ? new IntrusiveList<>() : first.sameSize);
    place.acquiresAtDoubling = stock.acquires();
    place.sameSize.addLast(place);
    if (first == null) {
      addFirstOfSize(place);
    }
    return place;
  }

  /** Allocates nothing. A second call does nothing. */
  void leave(Place place) {
    if (!place.isLinked()) {
      return;
    }
    boolean wasFirst = place.sameSize.first() == place;
    place.unlink();
    if (wasFirst) {
      link(lastBefore(place), place.nextFirst);
      Place successor = place.sameSize.first();
      if (successor != null) {
        addFirstOfSize(successor);
      }
    }
    wakeFirsts();
  }

  /**
   * How much longer a thread, with or without a place, must leave the pool to the oldest waiter.
   */
  long nanosToHoldBack(@Nullable Place place, Stock<?> stock) {
    Place oldest = this.oldest;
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

  /** Any thread. Lock-free, and allocates nothing. */
  void wakeFirsts() {
    for (Place place = oldest; place != null; place = place.nextFirst) {
      place.wake();
    }
  }

  private void addFirstOfSize(Place place) {
    Place before = lastBefore(place);
    place.nextFirst = before == null ? oldest : before.nextFirst;
    link(before, place);
  }

  /** The last in the chain that is older than a place, or null. */
  private @Nullable Place lastBefore(Place place) {
    Place before = null;
    for (Place next = oldest; next != null && next.serial < place.serial; next = next.nextFirst) {
      before = next;
    }
    return before;
  }

  private void link(@Nullable Place before, @Nullable Place next) {
    if (before == null) {
      oldest = next;
    } else {
      before.nextFirst = next;
    }
  }

  /** One thread's wait. Its methods need no lock. */
  static final class Place extends Link {
    final CompletableFuture<?> endOfQueue;
    private final long size;
    private final long serial;

    /** All that wait for this size, oldest first. */
    private final IntrusiveList<Place> sameSize;

    private final long since = System.nanoTime();
    private final Runnable waker = SystemParker.INSTANCE.waker();

    // Guarded by the lock: what was found as its wait last doubled.
    private long doubledAt;
    private long acquiresAtDoubling;
    private boolean mayFit;

    /** Its link in the chain, while it is the first of its size. */
    private volatile @Nullable Place nextFirst;

    /** Set by any thread, which then unparks this one. */
    private volatile boolean hasNews;

    private Place(
        long size, long serial, CompletableFuture<?> endOfQueue, IntrusiveList<Place> sameSize) {
      this.size = size;
      this.serial = serial;
      this.sameSize = sameSize;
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
