package dev.fenceline.executor.state;

import dev.fenceline.queues.Parker;
import dev.fenceline.queues.SlotWriter;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The one thread that may add to a queue. A shared queue never has one. */
public final class Owner {
  private final SlotWriter<?> writer;
  private final Parker parker;
  private final Runnable onWake;

  /** Claimed by the first producer, and cleared by it. That orders one owner before the next. */
  private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();

  /** Written by one producer at a time, around a wait for room. Pairs with the load in wake. */
  private volatile @Nullable Thread blocked;

  Owner(SlotWriter<?> writer, Parker parker, Runnable onWake) {
    this.writer = writer;
    this.parker = parker;
    this.onWake = onWake;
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

  /** A producer, before it checks for the last time whether to park. */
  public void setBlocked(boolean value) {
    blocked = value ? Thread.currentThread() : null;
  }

  /**
   * Any thread: has producers look again, after a volatile store that closed or failed the queue.
   */
  public void wake() {
    writer.revokePermit();
    Thread sleeper = blocked;
    if (sleeper != null) {
      parker.unpark(sleeper);
    }
    onWake.run();
  }
}
