package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The waiters on one rising value, sorted by point, so that a release touches only those that it
 * has reached. Lock-free, and any thread may call any method.
 *
 * <p>No wake-up is lost: {@link #add} inserts, fences and then reads the value, while the value's
 * writer makes a volatile store and then looks here. One of them sees the other. If the heap is too
 * full to wake them all, the {@link RecoveryThread} wakes the rest, and the caller gets the error.
 */
public final class Waiters extends DeferrableAction {
  private static final VarHandle LONE = Handles.of(MethodHandles.lookup(), "lone", Waiter.class);
  private static final VarHandle CROWD =
      Handles.of(MethodHandles.lookup(), "crowd", SortedWaiters.class);
  private static final VarHandle SERIALS =
      Handles.of(MethodHandles.lookup(), "serials", long.class);

  private final LongSupplier value;

  /** Most values have one waiter at a time. Any thread fills and empties this. */
  private volatile @Nullable Waiter lone;

  /** Made by the first thread that finds that place taken. No waiter moves between the two. */
  private volatile @Nullable SortedWaiters crowd;

  /** Raised by any thread. */
  @SuppressWarnings("unused")
  private volatile long serials;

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
    Waiter waiter = new Waiter(this, point, (long) SERIALS.getAndAdd(this, 1L), early, action);
    insert(waiter);
    if (value.getAsLong() >= point || waiter.isDueEarly()) {
      waiter.fire();
    }
    return waiter;
  }

  /** Call this after the volatile store that raised the value. */
  public void release(long reached) {
    try {
      for (Waiter due = firstUpTo(reached); due != null; due = firstUpTo(reached)) {
        due.fire();
      }
    } catch (OutOfMemoryError full) {
      defer(full);
      throw full;
    }
  }

  /**
   * Like {@link #release}, but every action that is due has run when this returns, whatever other
   * releasing threads are doing. An action may therefore run more than once. If this runs out of
   * memory, the caller must have it repeated.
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
    try {
      fireIfDueEarly(lone);
      SortedWaiters others = crowd;
      if (others != null) {
        others.all.forEach(Waiters::fireIfDueEarly);
      }
    } catch (OutOfMemoryError full) {
      defer(full);
      throw full;
    }
  }

  @Override
  protected void finish() {
    release(value.getAsLong());
    review();
  }

  /**
   * Call this after the volatile store that raised the value, to learn whether a release is needed.
   */
  public boolean isEmpty() {
    return firstUpTo(Long.MAX_VALUE) == null;
  }

  public int size() {
    SortedWaiters others = crowd;
    return (lone == null ? 0 : 1) + (others == null ? 0 : others.size());
  }

  private @Nullable Waiter firstUpTo(long reached) {
    Waiter first = lone;
    SortedWaiters others = crowd;
    Waiter rival = others == null ? null : others.first();
    if (rival != null && (first == null || rival.compareTo(first) < 0)) {
      first = rival;
    }
    return first != null && first.point() <= reached ? first : null;
  }

  boolean remove(Waiter waiter) {
    if (lone == waiter) {
      return LONE.compareAndSet(this, waiter, (Waiter) null);
    }
    SortedWaiters others = crowd;
    return others != null && others.remove(waiter);
  }

  private void insert(Waiter waiter) {
    if (LONE.compareAndSet(this, (Waiter) null, waiter)) {
      return;
    }
    if (crowd == null) {
      CROWD.compareAndSet(this, (SortedWaiters) null, new SortedWaiters(this));
    }
    requireNonNull(crowd).add(waiter);
  }

  private static void fireIfDueEarly(@Nullable Waiter waiter) {
    if (waiter != null && waiter.isDueEarly()) {
      waiter.fire();
    }
  }
}
