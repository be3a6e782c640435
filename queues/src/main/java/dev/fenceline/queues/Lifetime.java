package dev.fenceline.queues;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the holds on something, so that it ends exactly once: when it has been closed and the last
 * hold is dropped. Any thread may call any method, and each is wait-free but for the ending.
 */
public final class Lifetime {
  private static final long CLOSED = 1;
  private static final long ENDED = 2;
  private static final long HOLD = 4;

  /**
   * The holds, above the two flags. Every change is an atomic update, so whoever ends it sees what
   * all holders did.
   */
  private final AtomicLong state = new AtomicLong();

  /** Set by the first thread to close it, which alone then adds that flag. */
  private final AtomicBoolean closing = new AtomicBoolean();

  private final Runnable end;

  public Lifetime(Runnable end) {
    this.end = end;
  }

  /** Returns false once it is closed. */
  public boolean tryHold() {
    if ((state.getAndAdd(HOLD) & CLOSED) == 0) {
      return true;
    }
    drop(); // This attempt may have hidden the last drop, and so may have to end it.
    return false;
  }

  public void drop() {
    endIfDue(state.addAndGet(-HOLD));
  }

  public void close() {
    if (!closing.getAndSet(true)) {
      endIfDue(state.addAndGet(CLOSED));
    }
  }

  public boolean isClosed() {
    return (state.get() & CLOSED) != 0;
  }

  private void endIfDue(long seen) {
    if (seen == CLOSED && state.compareAndSet(CLOSED, CLOSED | ENDED)) {
      end.run();
    }
  }
}
