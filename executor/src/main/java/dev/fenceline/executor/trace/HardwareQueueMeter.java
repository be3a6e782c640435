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
  /** Raised by the thread that settles the slots, with a store that pairs with a reader's load. */
  private final PaddedLong finished = new PaddedLong(0);

  /** Whether it is that of the work that moves, which is settled under many tokens. */
  private final boolean isShared;

  // The thread that settles the slots raises these two.
  public final AtomicLong skipped = new AtomicLong();
  public final AtomicLong inDoubt = new AtomicLong();

  /** Raised by whichever thread reports the failure. */
  public final AtomicLong failed = new AtomicLong();

  public final Stopwatch full = new Stopwatch(null);

  private final @Nullable Consumer<Failure> failureListener;

  /** The listener, if there is one, must not throw. */
  public HardwareQueueMeter(@Nullable Consumer<Failure> failureListener, boolean isShared) {
    this.failureListener = failureListener;
    this.isShared = isShared;
  }

  public long finished() {
    return finished.get();
  }

  public void countFinished(long slots) {
    if (isShared) {
      finished.getAndAdd(slots);
    } else {
      finished.setRelease(finished.getPlain() + slots);
    }
  }

  public void tellListener(Failure failure) {
    if (failureListener != null) {
      failureListener.accept(failure);
    }
  }
}
