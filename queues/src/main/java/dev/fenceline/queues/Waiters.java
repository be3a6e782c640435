package dev.fenceline.queues;

import java.lang.invoke.VarHandle;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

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
  private final Waiter lowest =
      new Waiter(this, Long.MIN_VALUE, Long.MIN_VALUE, () -> false, () -> {});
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
    return add(point, () -> false, action);
  }

  /** The action also runs if a condition holds, now or at a {@link #review}. */
  public Waiter add(long point, BooleanSupplier early, Runnable action) {
    Waiter waiter = new Waiter(this, point, serials.getAndIncrement(), early, action);
    count.incrementAndGet();
    sorted.add(waiter);
    VarHandle.fullFence(); // Pairs with the volatile store that precedes release.
    if (value.getAsLong() >= point || waiter.isDueEarly()) {
      waiter.fire();
    }
    return waiter;
  }

  /** Call this after the volatile store that raised the value. */
  public void release(long reached) {
    for (Waiter due = firstUpTo(reached); due != null; due = firstUpTo(reached)) {
      due.fire();
    }
  }

  /**
   * Like {@link #release}, but every action that is due has run when this returns, whatever other
   * releasing threads are doing. An action may therefore run more than once.
   */
  public void releaseAndHelp(long reached) {
    for (Waiter due = firstUpTo(reached); due != null; due = firstUpTo(reached)) {
      due.fireBeforeLeaving();
    }
  }

  /**
   * Call this after a volatile store that may have made conditions true. It visits every waiter.
   */
  public void review() {
    for (Waiter waiter : sorted) {
      if (waiter.isDueEarly()) {
        waiter.fire();
      }
    }
  }

  public int size() {
    return count.get();
  }

  private @Nullable Waiter firstUpTo(long reached) {
    Waiter first = count.get() == 0 ? null : sorted.ceiling(lowest);
    return first != null && first.point() <= reached ? first : null;
  }

  boolean remove(Waiter waiter) {
    boolean removed = sorted.remove(waiter);
    if (removed) {
      count.decrementAndGet();
    }
    return removed;
  }
}
