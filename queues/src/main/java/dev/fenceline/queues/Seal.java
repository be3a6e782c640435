package dev.fenceline.queues;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.LongSupplier;

/**
 * Fixes a final value for a counter whose writer cannot be stopped, and must not have to wait.
 *
 * <p>The seal goes from open, through closing, to a limit. Whoever finds it closing reads the
 * counter and offers that as the limit; the first offer wins. So a thread that reads or writes the
 * counter and then finds the seal open knows that its value is within any later limit. All of it is
 * volatile: the store of closing and the load of the counter pair with the store of the counter and
 * the load of the seal.
 */
public final class Seal {
  private static final long OPEN = Long.MAX_VALUE;
  private static final long CLOSING = Long.MIN_VALUE;
  private static final VarHandle LIMIT = Handles.of(MethodHandles.lookup(), "limit", long.class);

  private final LongSupplier counter;

  /** Written by any thread, twice in all. */
  private volatile long limit = OPEN;

  /** The counter must give volatile reads. */
  public Seal(LongSupplier counter) {
    this.counter = counter;
  }

  public boolean isOpen() {
    return limit == OPEN;
  }

  /** Returns the limit. Wait-free, and idempotent. */
  public long close() {
    LIMIT.compareAndSet(this, OPEN, CLOSING);
    return limit();
  }

  /** Returns the limit, or {@code Long.MAX_VALUE} while the seal is open. Wait-free. */
  public long limit() {
    long seen = limit;
    if (seen != CLOSING) {
      return seen;
    }
    LIMIT.compareAndSet(this, CLOSING, counter.getAsLong());
    return limit;
  }
}
