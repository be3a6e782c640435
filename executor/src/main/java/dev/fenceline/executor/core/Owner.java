package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Ownership;
import dev.fenceline.queues.Parker;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that may add to a queue. A shared queue never has one, and a thread that has ended
 * counts as none.
 */
public final class Owner {
  private static final VarHandle ROOM_FUTURES =
      Handles.of(MethodHandles.lookup(), "roomFutures", RoomFutures.class);

  private final CommandRing<?> ring;
  private final Parker parker;

  private final Ownership ownership = new Ownership();

  /** Written by one producer at a time, around a wait for room. Pairs with the load in wake. */
  private volatile @Nullable Thread blocked;

  /** Made by the first thread that needs it. That pairs with the load in wake. */
  private volatile @Nullable RoomFutures roomFutures;

  Owner(CommandRing<?> ring, Parker parker) {
    this.ring = ring;
    this.parker = parker;
  }

  public boolean isCurrentThread() {
    return ownership.isCurrentThread();
  }

  public boolean isVacant() {
    return ownership.isVacant();
  }

  /** Claims a vacant queue. Returns the other thread that owns it, or null if this one does. */
  @Nullable Thread claim() {
    Thread other = ownership.claim();
    if (other == null) {
      ring.revokePermit(); // An owner that has ended may have left its own.
    }
    return other;
  }

  /** The owner only. */
  void vacate() {
    ring.revokePermit();
    ownership.vacate();
  }

  RoomFutures roomFuturesOf(QueueState<?> queue) {
    if (roomFutures == null) {
      ROOM_FUTURES.compareAndSet(this, (RoomFutures) null, new RoomFutures(queue));
    }
    return requireNonNull(roomFutures);
  }

  @Nullable RoomFutures roomFuturesIfAny() {
    return roomFutures;
  }

  /** A producer, before it checks for the last time whether to park. */
  void setBlocked(boolean value) {
    blocked = value ? Thread.currentThread() : null;
  }

  /**
   * Any thread: has producers look again, after a volatile store that closed or failed the queue.
   */
  void wake() {
    ring.onDisturbed();
    Thread sleeper = blocked;
    if (sleeper != null) {
      parker.unpark(sleeper);
    }
    RoomFutures futures = roomFutures;
    if (futures != null) {
      futures.onDisturbed();
    }
  }
}
