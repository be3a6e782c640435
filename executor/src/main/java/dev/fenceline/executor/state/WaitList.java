package dev.fenceline.executor.state;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A queue's waits, in order, from its owner to its dispatcher. They stand beside the ring, where
 * their slots stay empty, so that the dispatcher finds them without reading every slot.
 */
public final class WaitList {
  /** The last node removed. Written by the dispatcher. */
  private volatile Node removed = new Node(-1, null);

  /** The owner's own. */
  private Node last = removed;

  /** The owner only, before it publishes the position. */
  public void add(long position, Point source) {
    Node node = new Node(position, source);
    last.next = node;
    last = node;
  }

  /** Any thread: whether a wait has been added that the dispatcher has not passed. */
  public boolean hasPending() {
    return removed.next != null;
  }

  /** The dispatcher only. The position of the first wait, or {@code Long.MAX_VALUE}. */
  public long firstPosition() {
    Node first = removed.next;
    return first == null ? Long.MAX_VALUE : first.position;
  }

  /** The dispatcher only. The position of the wait after the first, or {@code Long.MAX_VALUE}. */
  public long secondPosition() {
    Node second = requireNonNull(removed.next).next;
    return second == null ? Long.MAX_VALUE : second.position;
  }

  /** The dispatcher only. What the first wait waits for. */
  public Point firstSource() {
    return requireNonNull(requireNonNull(removed.next).source);
  }

  /** The dispatcher only. */
  public void removeFirst() {
    Node first = requireNonNull(removed.next);
    first.source = null; // Or each queue would keep alive the queue before it, for ever.
    removed = first;
  }

  private static final class Node {
    final long position;
    @Nullable Point source;

    /** Written once by the owner, which publishes the successor's source. */
    volatile @Nullable Node next;

    Node(long position, @Nullable Point source) {
      this.position = position;
      this.source = source;
    }
  }
}
