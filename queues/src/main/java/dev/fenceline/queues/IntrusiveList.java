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

  public @Nullable N poll() {
    N first = first();
    if (first != null) {
      first.unlink();
    }
    return first;
  }

  public void addLast(N node) {
    insert(node, last());
  }

  /** Inserts behind the last node that is not greater, which it looks for from the end. */
  public void addInOrder(N node, Comparator<? super N> order) {
    Link after = last();
    while (after != ends && order.compare(requireNonNull(nodeOf(after)), node) > 0) {
      after = requireNonNull(after.previous);
    }
    insert(node, after);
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
