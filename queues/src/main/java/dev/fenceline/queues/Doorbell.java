package dev.fenceline.queues;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Wakes one service thread, at the cost of a load while it is busy.
 *
 * <p>The thread loops: {@link #clear}, look for work, {@link #await}. Others publish work with a
 * volatile store and then {@link #ring}. A ring that precedes the clear has its work found by the
 * look; a later one stays set, and ends the await.
 */
public final class Doorbell {
  private static final long QUIET = 0;
  private static final long RUNG = 1;
  private static final long PARKED = 2;

  /** Any thread writes RUNG. The service thread writes the other two. */
  private final PaddedLong state = new PaddedLong(QUIET);

  private final BooleanSupplier rung = this::isRung;
  private final Parker parker;

  /** Written by the service thread before PARKED, and read by the ringer that replaces PARKED. */
  private @Nullable Thread sleeper;

  public Doorbell(Parker parker) {
    this.parker = parker;
  }

  /** Any thread. Wait-free, and allocates nothing. */
  public void ring() {
    if (state.get() != RUNG && state.getAndSet(RUNG) == PARKED) {
      parker.unpark(sleeper);
    }
  }

  public boolean isRung() {
    return state.get() == RUNG;
  }

  /** The service thread, before it looks for work. */
  public void clear() {
    if (state.get() != QUIET) {
      state.set(QUIET);
    }
  }

  /**
   * The service thread. Returns on a ring or after the timeout, and may return sooner. It clears
   * the interrupt flag, which would otherwise turn every park into a spin.
   */
  public void await(Spin spin, long timeoutNanos) {
    Deadline deadline = Deadline.afterNanos(timeoutNanos);
    if (parker.spinUntil(rung, spin, timeoutNanos)) {
      return;
    }
    sleeper = Thread.currentThread();
    if (state.compareAndSet(QUIET, PARKED)) {
      try {
        parker.parkUntil(rung, deadline);
      } catch (InterruptedException ignored) {
        // A service thread is stopped through its own flag, and a ring.
      }
      state.compareAndSet(PARKED, QUIET);
    }
  }
}
