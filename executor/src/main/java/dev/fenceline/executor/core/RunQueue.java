package dev.fenceline.executor.core;

import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.Padded;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one priority that can use a turn, in order. A host device takes them one at a time,
 * and a driver in rounds. For the token's holder only.
 *
 * <p>It is a ring in which each queue knows its place, and leaves a gap if it is removed. Links in
 * the queues would cost more, for the reason that {@link dev.fenceline.queues.Inbox} gives.
 */
final class RunQueue<Q extends RunQueue.Node> extends Padded {
  private static final int SMALLEST = 16;

  /** Queues whose credit has come back. They go behind those that arrive before the next round. */
  private final IntrusiveList<Q> refunded = new IntrusiveList<>();

  private @Nullable Q[] ring = newRing(SMALLEST);
  private int head;
  private int tail;

  /** How many queues the ring has. */
  private int size;

  /** The place after the last queue of the current round. */
  private int roundEnd;

  boolean isEmpty() {
    return size == 0 && refunded.isEmpty();
  }

  /** How many queues the ring has. */
  int size() {
    return size;
  }

  /** What is this many places behind the front, which is null for a gap. */
  @Nullable Q peek(int places) {
    return ring[indexOf(head + places)];
  }

  void enlist(Q queue) {
    if (!queue.isEnlisted) {
      queue.isEnlisted = true;
      addLast(queue);
    }
  }

  void enlistRefunded(Q queue) {
    if (!queue.isEnlisted) {
      queue.isEnlisted = true;
      queue.unlink();
      refunded.addLast(queue);
    }
  }

  /** Takes a queue out of this, or out of any list that it is linked in. */
  void remove(Q queue) {
    if (queue.isEnlisted && !queue.isLinked()) {
      ring[indexOf(queue.place)] = null;
      size--;
    }
    queue.isEnlisted = false;
    queue.unlink();
  }

  @Nullable Q poll() {
    return pollBefore(tail);
  }

  /** A queue that is enlisted from now on waits for the next round. */
  void beginRound() {
    for (Q queue = refunded.poll(); queue != null; queue = refunded.poll()) {
      addLast(queue);
    }
    roundEnd = tail;
  }

  @Nullable Q nextInRound() {
    return pollBefore(roundEnd);
  }

  /**
   * For an enlisted queue that has missed its turn. It goes first next time, so that it cannot
   * starve.
   */
  void moveToFront(Q queue) {
    remove(queue);
    queue.isEnlisted = true;
    makeRoom();
    put(--head, queue);
  }

  private void addLast(Q queue) {
    queue.unlink();
    makeRoom();
    put(tail++, queue);
  }

  private void put(int place, Q queue) {
    queue.place = place;
    ring[indexOf(place)] = queue;
    size++;
  }

  private @Nullable Q pollBefore(int end) {
    while (end - head > 0) {
      Q queue = ring[indexOf(head++)];
      if (queue != null) {
        remove(queue);
        return queue;
      }
    }
    return null;
  }

  /** If the ring is full, closes its gaps, and leaves it at most half full. */
  private void makeRoom() {
    if (tail - head < ring.length) {
      return;
    }
    @Nullable Q[] old = ring;
    if (2 * size > old.length) {
      ring = newRing(2 * old.length);
    }
    int oldTail = tail;
    int oldRoundEnd = roundEnd;
    tail = head;
    roundEnd = head;
    size = 0;
    for (int place = head; place != oldTail; place++) {
      Q queue = old[place & (old.length - 1)];
      old[place & (old.length - 1)] = null;
      if (queue != null) {
        put(tail++, queue);
      }
      if (oldRoundEnd - place > 0) {
        roundEnd = tail;
      }
    }
  }

  /** Places may overflow, since only their differences and their low bits count. */
  private int indexOf(int place) {
    return place & (ring.length - 1);
  }

  @SuppressWarnings("unchecked") // It is empty.
  private @Nullable Q[] newRing(int length) {
    return (Q[]) new Node[length];
  }

  /** A queue's place. One that is enlisted is either in the ring or linked among the refunded. */
  static class Node extends Link {
    // With the links, these keep all later fields out of the cache line of the object before.
    int afterLinks;
    long before1, before2, before3, before4;

    boolean isEnlisted;
    int place;
  }
}
