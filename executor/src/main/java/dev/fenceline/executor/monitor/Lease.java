package dev.fenceline.executor.monitor;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** A checkpoint's deadline. A miss raises one alarm, whoever notices it first. */
public final class Lease {
  private static final long MISSED = Long.MIN_VALUE;

  public final String name;
  private final long periodNanos;
  private final LongSupplier clock;
  private final Rescuer rescuer;

  /** When it was last renewed, or MISSED. Renewing threads and the rescue's thread swap it. */
  private final AtomicLong renewedAt;

  Lease(String name, long periodNanos, LongSupplier clock, Rescuer rescuer) {
    this.name = name;
    this.periodNanos = periodNanos;
    this.clock = clock;
    this.rescuer = rescuer;
    this.renewedAt = new AtomicLong(clock.getAsLong());
  }

  /** Starts the period again, and returns false if the last one had run out. */
  public boolean renew() {
    long now = clock.getAsLong();
    long last = renewedAt.getAndSet(now);
    if (last == MISSED) {
      rescuer.monitorThread.wake(); // It has stopped timing this lease.
      return false;
    }
    return now - last < periodNanos || !miss();
  }

  public void close() {
    rescuer.leases.remove(this);
  }

  /** The rescue's thread: raises the alarm if it is due, or returns nanoseconds until it is. */
  long check() {
    long last = renewedAt.get();
    if (last == MISSED) {
      return Deadline.FOREVER;
    }
    long left = periodNanos - (clock.getAsLong() - last);
    if (left <= 0 && renewedAt.compareAndSet(last, MISSED)) {
      miss();
    }
    return Math.max(0, left);
  }

  /** Returns false if the checkpoint is closed. */
  private boolean miss() {
    if (!rescuer.leases.contains(this)) {
      return false;
    }
    TimeoutException cause =
        new TimeoutException("no renewal within " + Duration.ofNanos(periodNanos));
    rescuer.raise(null, Failure.of(name, Fault.of(FaultKind.CHECKPOINT, cause)));
    return true;
  }
}
