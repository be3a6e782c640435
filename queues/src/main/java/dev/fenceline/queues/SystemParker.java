package dev.fenceline.queues;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Waits in real time, with {@link LockSupport}. */
public enum SystemParker implements Parker {
  INSTANCE;

  @Override
  public boolean spinUntil(BooleanSupplier condition, Spin spin, long timeoutNanos) {
    if (VirtualThreads.isCurrent()) {
      return condition.getAsBoolean(); // Its park is cheap, and its spin would hold a carrier.
    }
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long waited = System.nanoTime() - start;
      if (condition.getAsBoolean()) {
        break; // Reading the clock takes as long as a pause, so a look follows each of the two.
      }
      if (waited >= timeoutNanos || !spin.pause(waited)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean park(Object blocker, long timeoutNanos) {
    if (!ManagedBlocking.isNeeded()) {
      return parkUnmanaged(blocker, timeoutNanos);
    }
    try {
      return ManagedBlocking.call(() -> parkUnmanaged(blocker, timeoutNanos));
    } catch (InterruptedException impossible) {
      throw new AssertionError("a park leaves an interrupt for its caller", impossible);
    }
  }

  private static boolean parkUnmanaged(Object blocker, long timeoutNanos) {
    if (timeoutNanos == Deadline.FOREVER) {
      LockSupport.park(blocker);
    } else {
      LockSupport.parkNanos(blocker, timeoutNanos);
    }
    return true; // LockSupport does not say why it returned.
  }

  @Override
  public void unpark(@Nullable Thread thread) {
    LockSupport.unpark(thread);
  }
}
