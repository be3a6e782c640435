package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that only rises, with waiters. One thread at a time raises it. It has a cache line to
 * itself, so another thread may spin on it.
 */
public final class Counter extends CounterFields implements LongSupplier {
  long after1, after2, after3, after4, after5, after6, after7;

  public Counter(long initial) {
    value = initial;
  }

  /** A volatile load, which pairs with the store in {@link #advanceTo}. */
  public long get() {
    return value;
  }

  @Override
  public long getAsLong() {
    return value;
  }

  /** Publishes the value, then runs the actions of the waiters that it has reached. */
  public void advanceTo(long next) {
    value = next;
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

  private Waiters waiters() {
    if (waiters == null) {
      WAITERS.compareAndSet((CounterFields) this, (Waiters) null, new Waiters(this));
    }
    return requireNonNull(waiters);
  }
}

/** These fields come before the padding of the subclass. */
abstract class CounterFields extends Padded {
  static final VarHandle WAITERS = Handles.of(MethodHandles.lookup(), "waiters", Waiters.class);

  /** Written by the thread that raises it. */
  volatile long value;

  /**
   * Made by the first thread that waits, before it loads the value. That pairs with {@link
   * Counter#advanceTo}, which stores the value and then loads this.
   */
  volatile @Nullable Waiters waiters;
}
