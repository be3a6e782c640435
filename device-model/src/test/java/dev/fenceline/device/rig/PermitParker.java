package dev.fenceline.device.rig;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A parker that never returns by chance, and knows when all its threads are at rest. Lincheck lets
 * {@code LockSupport.park} return at will and so would never see a lost wake-up. It models a
 * monitor exactly, so this one waits for a permit on that.
 *
 * <p>It never spins. A timed park runs out at once, which the checker can place anywhere among the
 * other threads' steps; only a repeated one first lets another thread get on.
 */
public final class PermitParker implements Parker {
  // All guarded by this.
  private final List<Thread> permitted = new ArrayList<>();
  private final List<Thread> asleep = new ArrayList<>();
  private final List<Thread> timedOutSincePause = new ArrayList<>();
  private int running;

  public synchronized void expect(int threads) {
    running = threads;
  }

  /** For a thread that will make no more calls. */
  public synchronized void leave() {
    running--;
    timedOutSincePause.clear();
    notifyAll();
  }

  /** Returns once every thread has left, or is parked with no permit and no timeout. */
  public synchronized void awaitRest() throws InterruptedException {
    while (running > 0) {
      wait();
    }
  }

  @Override
  public boolean spinUntil(BooleanSupplier condition, Spin spin, long timeoutNanos) {
    return condition.getAsBoolean();
  }

  @Override
  public synchronized boolean park(Object blocker, long timeoutNanos) {
    Thread self = Thread.currentThread();
    try {
      if (!permitted.contains(self)) {
        if (timeoutNanos == Deadline.FOREVER) {
          sleep(self);
        } else {
          timeOut(self);
        }
      }
    } catch (InterruptedException e) {
      throw new AssertionError("Lincheck cannot model an interrupt of this wait", e);
    }
    return permitted.remove(self);
  }

  @Override
  public synchronized void unpark(@Nullable Thread thread) {
    if (thread == null) {
      return;
    }
    if (!permitted.contains(thread)) {
      permitted.add(thread);
    }
    if (asleep.remove(thread)) {
      running++;
    }
    notifyAll();
  }

  /** The checker cannot see a thread park inside the JDK's locks. */
  @Override
  public synchronized void lock(Lock lock) {
    try {
      while (!lock.tryLock()) {
        wait();
      }
    } catch (InterruptedException e) {
      throw new AssertionError("Lincheck cannot model an interrupt of this wait", e);
    }
  }

  @Override
  public synchronized void unlock(Lock lock) {
    lock.unlock();
    notifyAll();
  }

  private void sleep(Thread self) throws InterruptedException {
    asleep.add(self);
    leave();
    while (!permitted.contains(self)) {
      wait();
    }
  }

  private void timeOut(Thread self) throws InterruptedException {
    while (timedOutSincePause.contains(self) && running > 1 && !permitted.contains(self)) {
      wait();
    }
    timedOutSincePause.add(self);
  }
}
