package dev.fenceline.queues;

import org.jspecify.annotations.Nullable;

/**
 * A node that carries its own links, so that listing it allocates nothing. It is in at most one
 * {@link MpscStack} or {@link IntrusiveList} at a time, which says who writes the links.
 */
public class Link {

  @Nullable Link next;
  @Nullable Link previous;

  /** For the thread that owns the lists that this node joins. */
  public final boolean isLinked() {
    return previous != null;
  }

  /** Leaves the list that this node is in, if any. */
  public final void unlink() {
    Link before = previous;
    Link after = next;
    if (before != null && after != null) {
      before.next = after;
      after.previous = before;
      previous = null;
      next = null;
    }
  }
}
