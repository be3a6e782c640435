package dev.fenceline.executor.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * How several threads add to one queue without a lock.
 *
 * <p>A producer links a node, with its positions and its epoch, to the last one by compare-and-set.
 * That one step accepts the slots and fixes their order, so the intake's end is the queue's tail,
 * and no producer ever waits for one that has stopped halfway. The dispatcher is the ring's one
 * writer: it moves the nodes there before it submits them.
 */
public final class Intake<C> {
  public final LastAdds lastAdds;

  private final QueueState<C> queue;

  /** Replaced by producers. That publishes a node, and pairs with every load of the tail. */
  private final AtomicReference<Node<C>> last;

  /** Added to by any thread. */
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  /** The token's holder's own. */
  private final ArrayDeque<Node<C>> moving = new ArrayDeque<>(2);

  Intake(QueueState<C> queue, long firstPosition) {
    this.queue = queue;
    this.lastAdds = new LastAdds(queue.progress.settled);
    Node<C> none = new Node<>(firstPosition, firstPosition, firstPosition, queue.epochs.latest());
    this.last = new AtomicReference<>(none);
    queue.marks.allocate();
  }

  /** The end of the accepted slots, and their epoch. */
  public Node<C> last() {
    return requireNonNull(last.get());
  }

  /** A node that a close has refused is never moved, and so keeps its predecessor. */
  EpochLink linkOfLastAccepted() {
    Node<C> node = last();
    while (node.end > queue.closing.limit()) {
      node = requireNonNull(node.previous);
    }
    return node.link;
  }

  /** Whether that many slots fit after a node. It reads the settled counter only if it must. */
  public boolean hasRoom(Node<C> before, long slots) {
    return before.end + slots <= before.limit || before.end + slots <= limit();
  }

  /** Returns null if another producer was first. Read the epoch after the node before. */
  public @Nullable Node<C> tryLink(Node<C> before, Entry<C> entry, EpochLink link) {
    long end = before.end + entry.slots();
    Node<C> node = new Node<>(before.end, end, end <= before.limit ? before.limit : limit(), link);
    node.previous = before;
    node.entry = entry;
    if (entry.directive() != null) {
      entry.directive().beforePlacingAt(before.end, link.epoch);
    }
    return last.compareAndSet(before, node) ? node : null;
  }

  /** The token's holder only: moves all up to an accepted tail into the ring. */
  void moveToRing(long tail) {
    long moved = queue.writer.tail();
    for (Node<C> node = last(); node.end > moved; node = requireNonNull(node.previous)) {
      if (node.end <= tail) {
        moving.push(node);
      }
    }
    for (Node<C> node = moving.poll(); node != null; node = moving.poll()) {
      queue.writer.setLimit(node.end);
      if (node.link.epoch != queue.epochs.current()) {
        queue.epochs.start(node.link, node.start);
      }
      queue.write(requireNonNull(node.entry));
      node.entry = null;
      node.previous = null;
    }
  }

  /**
   * Any thread: gathers the commands up to a tail that are not in the ring, and so have not been
   * submitted. Returns the position where they start.
   */
  long gatherUnmoved(long tail, Deque<C> commands) {
    long start = tail;
    for (Node<C> node = last(); node != null; ) {
      Node<C> before = node.previous; // First, since it is cleared last.
      Entry<C> entry = node.entry;
      if (entry == null) {
        break;
      }
      if (node.end <= tail) {
        start = node.start;
        for (int i = entry.commands().size() - 1; i >= 0; i--) {
          commands.push(entry.commands().get(i));
        }
      }
      node = before;
    }
    return start;
  }

  /** The listener runs after each failure or close, on any thread, and must not block. */
  public void listen(Runnable listener) {
    listeners.add(listener);
  }

  void tellListeners() {
    listeners.forEach(Runnable::run);
  }

  private long limit() {
    return queue.progress.consumed.get() + queue.capacity;
  }

  /** The slots of one call. */
  public static final class Node<C> {
    public final long start;
    public final long end;
    public final EpochLink link;

    /** Positions below this one are known to be free. */
    private final long limit;

    // Set by the producer. The token's holder clears them once the ring has the slots, which pairs
    // with the loads in gatherUnmoved.
    private volatile @Nullable Entry<C> entry;
    private volatile @Nullable Node<C> previous;

    private Node(long start, long end, long limit, EpochLink link) {
      this.start = start;
      this.end = end;
      this.limit = limit;
      this.link = link;
    }
  }
}
