package dev.fenceline.queues;

import java.lang.invoke.VarHandle;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * The waiters on one rising value, sorted by point, so that a release touches only those that it
 * has reached. Lock-free, and any thread may call any method.
 *
 * <p>No wake-up is lost: {@link #add} inserts, fences and then reads the value, while the value's
 * writer makes a volatile store and then looks here. One of them sees the other.
 */
public final class Waiters {
  private final LongSupplier value;
  private final ConcurrentSkipListSet<Waiter> sorted = new ConcurrentSkipListSet<>();
  private final Waiter lowest = new Waiter(this, Long.MIN_VALUE, Long.MIN_VALUE, () -> {});
  private final AtomicLong serials = new AtomicLong();

  /** Raised before an insertion and lowered after a removal, so it never hides a waiter. */
  private final AtomicInteger count = new AtomicInteger();

  /** The value must give volatile reads. */
  public Waiters(LongSupplier value) {
    this.value = value;
  }

  /**
   * Runs the action once the value has reached the point: here and now, or on the releasing thread.
   * The action must neither block nor throw.
   */
  public Waiter add(long point, Runnable action) {
    Waiter waiter = new Waiter(this, point, serials.getAndIncrement(), action);
    count.incrementAndGet();
    sorted.add(waiter);
    VarHandle.fullFence(); // Pairs with the volatile store that precedes release.
    if (value.getAsLong() >= point) {
      waiter.fire();
    }
    return waiter;
  }

  /** Call this after the volatile store that raised the value. */
  public void release(long reached) {
    while (count.get() != 0) {
      Waiter first = sorted.ceiling(lowest);
      if (first == null || first.point() > reached) {
        return;
      }
      first.fire();
    }
  }

  public int size() {
    return count.get();
  }

  boolean remove(Waiter waiter) {
    boolean removed = sorted.remove(waiter);
    if (removed) {
      count.decrementAndGet();
    }
    return removed;
  }
}
