package dev.fenceline.device.kit;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.HardwareQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A thread that does one job when woken, and again when the job's own delay has passed. */
final class Servant {
  private final Semaphore bell = new Semaphore(1);
  private final Thread thread;

  /** Written by the servant's thread. */
  private volatile boolean sleepsForGood;

  /** Set by the test's thread, which then rings. */
  private volatile @Nullable Runnable lastJob;

  Servant(CheckedHost<?> host, String role, Runnable firstJob, LongSupplier job) {
    thread =
        host.newThread(
            role,
            () -> {
              host.guard(firstJob);
              host.guard(() -> repeat(host, job));
              while (lastJob == null) {
                bell.acquireUninterruptibly();
              }
              requireNonNull(lastJob).run();
            });
  }

  void start() {
    thread.start();
  }

  void wake() {
    bell.release();
  }

  /** Whether its job has asked for no further call. */
  boolean isAtRest() {
    return sleepsForGood && bell.availablePermits() == 0;
  }

  /** Ends the repeated job, and has the thread do one last thing. */
  void endWith(Runnable job) {
    lastJob = job;
    wake();
  }

  private void repeat(CheckedHost<?> host, LongSupplier job) {
    long delay = 0;
    while (awaitBell(delay) && !host.isStopping()) {
      delay = job.getAsLong();
    }
  }

  /** Returns false when it is time to end. */
  private boolean awaitBell(long nanos) {
    sleepsForGood = nanos == HardwareQueue.NEVER;
    try {
      if (bell.tryAcquire(nanos, TimeUnit.NANOSECONDS)) {
        bell.drainPermits();
      }
    } catch (InterruptedException ignored) {
      // A command that the device ran on this thread may have left the flag set.
    }
    sleepsForGood = false;
    return lastJob == null;
  }
}
