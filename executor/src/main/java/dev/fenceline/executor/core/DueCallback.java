package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Role;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * A callback that has been sent to its thread. Until it is passed, a close moves no stepped time.
 */
public final class DueCallback implements Comparable<DueCallback> {
  private static final AtomicLong SERIALS = new AtomicLong();

  public final QueueState<?> queue;
  public final Role role;

  /**
   * Whether its executor has left it unstarted for long, and may be waiting for the time to move.
   */
  public final BooleanSupplier isOverdue;

  private final long serial = SERIALS.incrementAndGet();

  DueCallback(QueueState<?> queue, Role role, BooleanSupplier isOverdue) {
    this.queue = queue;
    this.role = role;
    this.isOverdue = isOverdue;
    Placement.SteppedTime time = queue.placement.steppedTime();
    if (time != null) {
      time.dueCallbacks().add(this);
    }
  }

  /** Call this once whatever follows the callback has been set going. */
  public void onPassed() {
    Placement.SteppedTime time = queue.placement.steppedTime();
    if (time != null) {
      time.dueCallbacks().remove(this);
    }
  }

  @Override
  public int compareTo(DueCallback other) {
    return Long.compare(serial, other.serial);
  }
}
