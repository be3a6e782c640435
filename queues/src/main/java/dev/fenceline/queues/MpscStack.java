package dev.fenceline.queues;

import java.util.Comparator;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Hands nodes from any thread to one reader at a time, in order. Lock-free, and a node is visible
 * as soon as its push returns, whatever other pushers are doing; compare {@link Inbox}.
 *
 * <p>Fences and completions rest on that, and so cannot use JCTools. In each of its queues, a
 * producer that is preempted half way through an offer hides the elements behind its own.
 */
public final class MpscStack<N extends Link> {
  /** Written by any thread. A push's compare-and-set pairs with the reader's swap. */
  private final AtomicReference<@Nullable Link> top = new AtomicReference<>();

  public void push(N node) {
    Link below;
    do {
      below = top.get();
      node.next = below;
    } while (!top.compareAndSet(below, node));
  }

  public boolean isEmpty() {
    return top.get() == null;
  }

  /** Any thread: drops all nodes, so that none keeps another reachable. */
  public void clear() {
    Link node = top.getAndSet(null);
    while (node != null) {
      Link older = node.next;
      node.next = null;
      node = older;
    }
  }

  /** Moves all nodes to the end of the list, oldest first. */
  public void drainTo(IntrusiveList<N> list) {
    if (top.get() == null) {
      return;
    }
    Link last = list.last();
    Link node = top.getAndSet(null);
    while (node != null) {
      Link older = node.next;
      IntrusiveList.insert(node, last);
      node = older;
    }
  }

  /** Like {@link #drainTo}, into a list that is sorted and stays so. */
  public void drainInOrder(IntrusiveList<N> list, Comparator<? super N> order) {
    Link last = list.last();
    drainTo(list);
    list.sortAfter(last, order);
  }
}
