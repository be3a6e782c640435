package dev.fenceline.queues;

import java.util.function.BooleanSupplier;

/** A value that only rises, with waiters. One thread at a time raises it. */
public final class Counter {
  private final PaddedLong value;
  private final Waiters waiters;

  public Counter(long initial) {
    value = new PaddedLong(initial);
    waiters = new Waiters(value::get);
  }

  /** A volatile load, which pairs with the store in {@link #advanceTo}. */
  public long get() {
    return value.get();
  }

  /** Publishes the value, then runs the actions of the waiters that it has reached. */
  public void advanceTo(long next) {
    value.set(next);
    waiters.release(next);
  }

  /** See {@link Waiters#add}. */
  public Waiter whenReached(long point, Runnable action) {
    return waiters.add(point, action);
  }

  /** The action also runs if a condition holds, now or at a {@link #review}. */
  public Waiter whenReached(long point, BooleanSupplier early, Runnable action) {
    return waiters.add(point, early, action);
  }

  /** See {@link Waiters#review}. */
  public void review() {
    waiters.review();
  }

  public int waiterCount() {
    return waiters.size();
  }
}
