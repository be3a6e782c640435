package dev.fenceline.queues;

import org.jspecify.annotations.Nullable;

/**
 * A step that others wait for, and that nobody would come back to if its thread ran out of heap or
 * stack. Such a thread leaves it to the {@link RecoveryThread}.
 */
public abstract class DeferrableAction {
  /** Guarded by the recovery thread's lock. The last in its list points to itself. */
  @Nullable DeferrableAction nextDeferred;

  /** Does what is left of the step. It must be safe to repeat, on any thread. */
  protected abstract void finish();

  /** Has another thread finish the step. Any thread may call this, and it allocates nothing. */
  protected final void defer(VirtualMachineError cause) {
    MemoryReserve.FOR_CARRYING_ON.releaseFor(cause);
    RecoveryThread.add(this);
  }
}
