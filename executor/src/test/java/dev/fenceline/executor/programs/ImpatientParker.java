package dev.fenceline.executor.programs;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import java.util.function.BooleanSupplier;

/** For a test with one thread: every timeout runs out at once, and an endless wait throws. */
final class ImpatientParker implements Parker {
  static final class WouldBlock extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  @Override
  public boolean spinUntil(BooleanSupplier condition, Spin spin, long timeoutNanos) {
    return condition.getAsBoolean();
  }

  @Override
  public boolean park(Object blocker, long timeoutNanos) {
    if (timeoutNanos == Deadline.FOREVER) {
      throw new WouldBlock();
    }
    return false;
  }

  @Override
  public void unpark(Thread thread) {}
}
