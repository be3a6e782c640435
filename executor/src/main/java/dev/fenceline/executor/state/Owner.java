package dev.fenceline.executor.state;

import dev.fenceline.queues.Parker;
import dev.fenceline.queues.SlotWriter;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The one thread that may add to a queue. */
public final class Owner {
  private final SlotWriter<?> writer;
  private final Parker parker;

  /** Claimed by the first producer, and cleared by it. That orders one owner before the next. */
  private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();

  /** Written by the owner around a wait for room. Pairs with the load in {@link #wake}. */
  private volatile boolean blocked;

  Owner(SlotWriter<?> writer, Parker parker) {
    this.writer = writer;
    this.parker = parker;
  }

  public boolean isCurrentThread() {
    return thread.get() == Thread.currentThread();
  }

  public boolean isVacant() {
    return thread.get() == null;
  }

  /** Claims a vacant queue. Returns the other thread that owns it, or null if this one does. */
  public @Nullable Thread claim() {
    Thread current = Thread.currentThread();
    Thread previous = thread.compareAndExchange(null, current);
    return previous == current ? null : previous;
  }

  /** The owner only. */
  public void vacate() {
    writer.revokePermit();
    thread.set(null);
  }

  /** The owner only, before it checks for the last time whether to park. */
  public void setBlocked(boolean value) {
    blocked = value;
  }

  /**
   * Any thread: has the owner look again, after a volatile store that closed or failed its queue.
   */
  public void wake() {
    writer.revokePermit();
    if (blocked) {
      parker.unpark(thread.get());
    }
  }
}
