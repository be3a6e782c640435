package dev.fenceline.queues;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** A value that only rises, with waiters. One thread at a time raises it. */
public abstract class Counter implements LongSupplier {
  private final Waiters waiters = new Waiters(this);

  private Counter() {}

  /** One that another thread may spin on, and which therefore has a cache line to itself. */
  public static Counter padded(long initial) {
    return new Apart(initial);
  }

  public static Counter compact(long initial) {
    return new Compact(initial);
  }

  /** A volatile load, which pairs with the store in {@link #advanceTo}. */
  public abstract long get();

  @Override
  public long getAsLong() {
    return get();
  }

  /** Publishes the value, then runs the actions of the waiters that it has reached. */
  public void advanceTo(long next) {
    set(next);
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

  abstract void set(long next);

  private static final class Apart extends Counter {
    private final PaddedLong value;

    Apart(long initial) {
      value = new PaddedLong(initial);
    }

    @Override
    public long get() {
      return value.get();
    }

    @Override
    void set(long raised) {
      value.set(raised);
    }
  }

  private static final class Compact extends Counter {
    private volatile long value;

    Compact(long initial) {
      value = initial;
    }

    @Override
    public long get() {
      return value;
    }

    @Override
    void set(long raised) {
      value = raised;
    }
  }
}
