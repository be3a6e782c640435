package dev.fenceline.queues;

import java.lang.invoke.VarHandle;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Any number of waiters, by point. Lock-free, and any thread may call any method. */
final class SortedWaiters {
  final ConcurrentSkipListSet<Waiter> all = new ConcurrentSkipListSet<>();

  private final Waiter lowest;

  /** Raised before an insertion and lowered after a removal, so it never hides a waiter. */
  private final AtomicInteger count = new AtomicInteger();

  SortedWaiters(Waiters list) {
    lowest = new Waiter(list, Long.MIN_VALUE, Long.MIN_VALUE, () -> false, () -> {});
  }

  /** Is ordered before this thread's later volatile loads. */
  void add(Waiter waiter) {
    count.incrementAndGet();
    all.add(waiter);
    VarHandle.fullFence(); // Pairs with the volatile store that precedes a release.
  }

  @Nullable Waiter first() {
    return count.get() == 0 ? null : all.ceiling(lowest);
  }

  boolean remove(Waiter waiter) {
    boolean removed = all.remove(waiter);
    if (removed) {
      count.decrementAndGet();
    }
    return removed;
  }

  int size() {
    return count.get();
  }
}
