package dev.fenceline.executor.core;

import dev.fenceline.queues.Counter;
import dev.fenceline.queues.SlotRing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ring of a queue that one thread owns. Adding a slot is a plain store of the command and a
 * volatile store of the tail.
 *
 * <p>While the queue is open and has not failed, its owner holds a <em>permit</em>, and need check
 * nothing else. Whoever closes or fails the queue stores that change, revokes the permit, and only
 * then reads the tail. The owner stores the tail and then looks at its permit. All of it is
 * volatile, so one of the two sees the other.
 */
final class SingleProducerRing<C> extends SingleProducerRingFields<C> {
  long after1, after2, after3, after4, after5, after6, after7;

  SingleProducerRing(SlotRing<C> slots, Counter consumed) {
    super(slots, consumed);
  }

  /** Any thread: whether it has the permit, and there is room for a slot. */
  boolean mayAppend() {
    Thread current = Thread.currentThread();
    return permit == current && (tail < limit || (tryReserve(1) && permit == current));
  }

  /** The owner only. It reads the consumed counter, which another core writes, only if it must. */
  boolean tryReserve(int count) {
    if (tail + count > limit) {
      if (!slots.tryReserve(tail + count, consumed.get())) {
        return false;
      }
      SlotRing.Segment segment = slots.segmentAt(tail);
      if (array != segment.slots) {
        array = segment.slots;
        offset = segment.offset;
        mask = segment.mask;
      }
      limit = segment.end();
    }
    return true;
  }

  /** The owner only, with room. Returns whether it still has its permit afterwards. */
  boolean append(@Nullable C command) {
    long position = tail;
    @Nullable Object[] into = array;
    if (into != null) {
      into[offset + ((int) position & mask)] = command;
    }
    tail = position + 1;
    return permit != null;
  }

  /** Like {@link #append}, for at least one command. The dispatcher sees all of them or none. */
  boolean appendAll(List<C> commands) {
    long start = tail;
    int count = commands.size();
    for (int i = 0; i < count; i++) {
      slots.put(start + i, commands.get(i));
    }
    tail = start + count;
    return permit != null;
  }

  /** The owner only. It must check the queue afterwards, and revoke if that is disturbed. */
  void grantPermit() {
    permit = Thread.currentThread();
  }

  @Override
  void revokePermit() {
    if (permit != null) {
      permit = null;
    }
  }

  @Override
  long fetch(long acceptedTail) {
    return acceptedTail;
  }

  /**
   * This races with the owner on purpose. The owner is refused whether or not it stores, and at
   * worst puts back an array that is then kept, empty, for as long as the queue's events.
   */
  @Override
  void release() {
    super.release();
    array = null;
  }
}

/** These fields come before the padding of the subclass. */
abstract class SingleProducerRingFields<C> extends CommandRing<C> {
  final Counter consumed;

  /** The owner grants it to itself, and any thread clears it. */
  volatile @Nullable Thread permit;

  // The tail's segment, and its end. The owner writes them, and a release drops the array.
  @Nullable Object @Nullable [] array;
  int offset;
  int mask;
  long limit;

  SingleProducerRingFields(SlotRing<C> slots, Counter consumed) {
    super(slots, consumed.get());
    this.consumed = consumed;
  }
}
