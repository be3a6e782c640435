package dev.fenceline.executor.trace;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.PaddedLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The totals of all queues that a hardware queue has ever had. Each is raised along with the
 * queue's own, before the slots settle, so a thread that has waited for those finds them counted.
 */
public final class HardwareQueueMeter {
  /** The token's holder raises it, with a release that pairs with a reader's load. */
  public final PaddedLong finished = new PaddedLong(0);

  // The token's holder raises these two.
  public final AtomicLong skipped = new AtomicLong();
  public final AtomicLong inDoubt = new AtomicLong();

  /** Raised by whichever thread reports the failure. */
  public final AtomicLong failed = new AtomicLong();

  public final Stopwatch full = new Stopwatch(null);

  final @Nullable Consumer<Failure> failureListener;

  /** The listener, if there is one, must not throw. */
  public HardwareQueueMeter(@Nullable Consumer<Failure> failureListener) {
    this.failureListener = failureListener;
  }
}
