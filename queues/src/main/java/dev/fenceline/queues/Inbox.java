package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Hands nodes from any thread to one reader at a time, in order. Adding is wait-free and allocates
 * nothing, which no library queue offers together.
 *
 * <p>An adder swaps itself in as the last node, then links its predecessor to itself. Between the
 * two steps the reader can see neither it nor its neighbours, so every adder must wake the reader
 * afterwards. A placeholder node stands in as the last whenever the reader takes that one.
 */
public final class Inbox<N extends Link> {
  private final Link placeholder = new Link();

  /** Swapped by adders. */
  private final AtomicReference<Link> last = new AtomicReference<>(placeholder);

  /** The reader's own. */
  private Link first = placeholder;

  public void add(N node) {
    append(node);
  }

  /** Returns the oldest node, or null if none is visible yet. Never waits for an adder. */
  @SuppressWarnings("unchecked") // Every link but the placeholder came in as an N.
  public @Nullable N poll() {
    if (first == placeholder && !stepPast(placeholder)) {
      return null;
    }
    Link node = first;
    if (last.get() == node) {
      append(placeholder);
    }
    return stepPast(node) ? (N) node : null;
  }

  /** The reader only. False also while an adder is between its two steps. */
  public boolean isEmpty() {
    return first == placeholder && last.get() == placeholder;
  }

  private boolean stepPast(Link node) {
    Link successor = (Link) Link.NEXT.getVolatile(node);
    if (successor == null) {
      return false;
    }
    first = successor;
    node.next = null;
    return true;
  }

  private void append(Link node) {
    // Volatile, to pair with the load in stepPast and to precede the adder's wake-up check.
    Link.NEXT.setVolatile(requireNonNull(last.getAndSet(node)), node);
  }
}
