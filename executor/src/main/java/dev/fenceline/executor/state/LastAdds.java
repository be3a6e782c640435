package dev.fenceline.executor.state;

import dev.fenceline.executor.failure.Failure;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * For each thread that adds to a shared queue, where its last slot went. A failure that skips that
 * slot is owed to the thread, even if another resets the queue first. Each thread sees only its
 * own.
 */
public final class LastAdds {
  private final ThreadLocal<Last> ofThread = ThreadLocal.withInitial(Last::new);

  public void note(Epoch epoch, long end) {
    Last last = ofThread.get();
    last.outcome = epoch.outcome();
    last.end = end;
  }

  /** The position after this thread's last slot, or -1. */
  public long end() {
    return ofThread.get().end;
  }

  /** The failure that this thread has not been told of, if any. */
  public @Nullable Failure owed() {
    Last last = ofThread.get();
    Failure failure = last.outcome == null ? null : last.outcome.get();
    return failure != null && failure.position() < last.end ? failure : null;
  }

  public void markTold(Failure told) {
    Failure owed = owed();
    if (owed != null && owed.fault() == told.fault()) {
      forget();
    }
  }

  public void forget() {
    ofThread.get().outcome = null;
  }

  /** It holds no epoch, through which a pool's thread would keep the queue for ever. */
  private static final class Last {
    @Nullable Supplier<@Nullable Failure> outcome;
    long end = -1;
  }
}
