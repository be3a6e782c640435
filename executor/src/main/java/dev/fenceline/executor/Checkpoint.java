package dev.fenceline.executor;

import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.monitor.Lease;
import dev.fenceline.queues.Text;

/**
 * A producer's sign of life, from {@link WorkExecutor#checkpoint}. If a whole period passes without
 * a renewal, the rescue hook runs, once. Any thread may call any method, and none blocks.
 */
public final class Checkpoint implements AutoCloseable {
  private final Lease lease;

  Checkpoint(Lease lease) {
    this.lease = lease;
  }

  /**
   * Starts the period again, also after a miss.
   *
   * @return false if it comes too late, so that the rescue hook has been called for
   */
  public boolean renew() {
    StackSpace.require();
    return lease.renew();
  }

  /** Ends the checkpoint, as closing its executor also does. */
  @Override
  public void close() {
    StackSpace.require();
    lease.close();
  }

  @Override
  public String toString() {
    return "Checkpoint[" + Text.quote(lease.name) + "]";
  }
}
