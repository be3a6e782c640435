package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A value that only rises, with waiters. One thread at a time raises it. */
public abstract class Counter implements LongSupplier {
  private static final VarHandle WAITERS =
      Handles.of(MethodHandles.lookup(), "waiters", Waiters.class);

  /**
   * Made by the first thread that waits, before it loads the value. That pairs with {@link
   * #advanceTo}, which stores the value and then loads this.
   */
  private volatile @Nullable Waiters waiters;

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
    Waiters seen = waiters;
    if (seen != null) {
      seen.release(next);
    }
  }

  /** See {@link Waiters#add}. */
  public Waiter whenReached(long point, Runnable action) {
    return waiters().add(point, action);
  }

  /** The action also runs if a condition holds, now or at a {@link #review}. */
  public Waiter whenReached(long point, BooleanSupplier early, Runnable action) {
    return waiters().add(point, early, action);
  }

  /** See {@link Waiters#review}. */
  public void review() {
    Waiters seen = waiters;
    if (seen != null) {
      seen.review();
    }
  }

  public int waiterCount() {
    Waiters seen = waiters;
    return seen == null ? 0 : seen.size();
  }

  abstract void set(long next);

  private Waiters waiters() {
    if (waiters == null) {
      WAITERS.compareAndSet(this, (Waiters) null, new Waiters(this));
    }
    return requireNonNull(waiters);
  }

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
