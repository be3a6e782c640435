package dev.fenceline.queues;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The one thread that may use something, until it gives that up or ends. */
public final class Ownership {
  private static final VarHandle OWNER = Handles.of(MethodHandles.lookup(), "owner", Thread.class);

  /**
   * A thread takes it by compare-and-set. That pairs with the store by which the owner before gave
   * it up, and so orders the two. So does finding that the owner before is no longer alive.
   */
  private volatile @Nullable Thread owner;

  public boolean isCurrentThread() {
    return owner == Thread.currentThread();
  }

  public boolean isVacant() {
    Thread seen = owner;
    return seen == null || !seen.isAlive();
  }

  /** Takes it if it is vacant. Returns the other thread that owns it, or null if this one does. */
  public @Nullable Thread claim() {
    while (true) {
      Thread seen = owner;
      if (seen != null && seen.isAlive()) {
        return seen == Thread.currentThread() ? null : seen;
      }
      if (OWNER.compareAndSet(this, seen, Thread.currentThread())) {
        return null;
      }
    }
  }

  /** The owner only. */
  public void vacate() {
    owner = null;
  }
}
