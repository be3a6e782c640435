package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Padded;
import dev.fenceline.queues.SlotRing;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a queue's producers meet its dispatcher: a ring of slots, its tail, and whether the
 * dispatcher is watching that tail. All that a producer writes is in one cache line.
 *
 * <pre>
 *   unwatched --(a producer announces the queue)--&gt; watched
 *       ^                                              |
 *       +------(the dispatcher has caught up)----------+
 * </pre>
 *
 * <p>While the queue is watched, a new slot needs no signal. A producer raises the tail and then
 * loads {@code watched}. The dispatcher clears {@code watched} and then loads the tail again. All
 * of these are volatile, so either the dispatcher sees the slot or the producer announces it.
 */
abstract class CommandRing<C> extends Padded implements LongSupplier {
  static final VarHandle TAIL = Handles.of(MethodHandles.lookup(), "tail", long.class);
  private static final VarHandle WATCHED =
      Handles.of(MethodHandles.lookup(), "watched", boolean.class);

  /** Raised by producers. It can lie beyond the queue's seal, and such slots are refused. */
  volatile long tail;

  final SlotRing<C> slots;

  /** Set by the producer that announces the queue, and cleared by the token's holder. */
  private volatile boolean watched;

  /**
   * Whether a host device's thread is spinning on the tail, so that a waiter need not wake it. That
   * thread writes it, and only speed depends on it.
   */
  volatile boolean followed;

  // Both are set by the opening thread, before it publishes the queue.
  private @Nullable ScheduledQueue<C> scheduled;
  private @Nullable Arrivals<C> arrivals;

  CommandRing(SlotRing<C> slots, long firstPosition) {
    this.slots = slots;
    this.tail = firstPosition;
  }

  final void connect(ScheduledQueue<C> queue) {
    scheduled = queue;
    arrivals = queue.dispatcher.arrivals;
  }

  final ScheduledQueue<C> scheduled() {
    return requireNonNull(scheduled);
  }

  /** A producer, after it has published a slot. Wait-free, and allocates nothing. */
  final void announce() {
    if (!watched) {
      requireNonNull(arrivals).announce(this);
    }
  }

  final boolean tryStartWatching() {
    return WATCHED.compareAndSet(this, false, true);
  }

  /** The token's holder only, once it has taken the queue's arrival. It must then look again. */
  void stopWatching() {
    watched = false;
  }

  /**
   * The tail, for a seal that is closing. A producer that adds after this read has lost its permit,
   * and so will look at the seal.
   */
  @Override
  public final long getAsLong() {
    revokePermit();
    return tail;
  }

  /** The token's holder only: how far the slots before an accepted tail can be read. */
  abstract long fetch(long acceptedTail);

  /** Any thread, after a volatile store that closed or failed the queue. */
  void onDisturbed() {
    revokePermit();
  }

  /** Any thread: makes every producer check the queue at its next slot. */
  abstract void revokePermit();

  /** Any thread, once no slot will be read again: lets go of the ring's memory. */
  void release() {
    slots.release();
  }
}
