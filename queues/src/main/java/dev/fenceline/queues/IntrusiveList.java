package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A list of {@link Link}s for one thread at a time, from which any node leaves in one step. */
public final class IntrusiveList<N extends Link> {
  private final Link ends = new Link();

  public IntrusiveList() {
    ends.next = ends;
    ends.previous = ends;
  }

  public boolean isEmpty() {
    return ends.next == ends;
  }

  public @Nullable N first() {
    return nodeOf(ends.next);
  }

  public @Nullable N peekLast() {
    return nodeOf(ends.previous);
  }

  /** The node behind one that is in this list, or null. */
  public @Nullable N after(N node) {
    return nodeOf(node.next);
  }

  public @Nullable N poll() {
    N first = first();
    if (first != null) {
      first.unlink();
    }
    return first;
  }

  public void addFirst(N node) {
    insert(node, ends);
  }

  public void addLast(N node) {
    insert(node, last());
  }

  /**
   * An insertion sort of the nodes behind a sorted part, which is quick if few are out of place.
   */
  void sortAfter(Link lastSorted, Comparator<? super N> order) {
    for (N node = nodeOf(lastSorted.next); node != null; ) {
      N next = after(node);
      Link place = requireNonNull(node.previous);
      while (place != ends && order.compare(requireNonNull(nodeOf(place)), node) > 0) {
        place = requireNonNull(place.previous);
      }
      if (place != node.previous) {
        node.unlink();
        insert(node, place);
      }
      node = next;
    }
  }

  Link last() {
    return requireNonNull(ends.previous);
  }

  static void insert(Link node, Link after) {
    join(node, requireNonNull(after.next));
    join(after, node);
  }

  private static void join(Link left, Link right) {
    left.next = right;
    right.previous = left;
  }

  @SuppressWarnings("unchecked") // Every link but the sentinel came in as an N.
  private @Nullable N nodeOf(@Nullable Link link) {
    return link == ends ? null : (N) link;
  }
}
