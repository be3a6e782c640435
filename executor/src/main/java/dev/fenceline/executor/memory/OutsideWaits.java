package dev.fenceline.executor.memory;

import dev.fenceline.executor.event.Dependency;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.event.Point;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether a release is behind a wait that no queued work is going to end: a stage, or a
 * timeline's value that no queue has a signal for. The work of a queue that takes such a buffer may
 * be the very thing that the wait needs.
 */
final class OutsideWaits {
  /** The search runs under the pool's lock, so it follows only this many waits. */
  private static final int MOST_FOLLOWED = 256;

  private OutsideWaits() {}

  /** Returns the source of such a wait, or null. */
  static @Nullable Leaf find(Point uses) {
    Deque<Leaf> open = new ArrayDeque<>(uses.leaves());
    Map<Object, Dependency.Reader> readers = new HashMap<>();
    for (int i = 0; i < MOST_FOLLOWED && !open.isEmpty(); i++) {
      Leaf leaf = open.remove();
      if (leaf.isSettled() || readers.containsKey(leaf.mark())) {
        continue; // A line's point is its own key, and has been followed already.
      }
      int before = open.size();
      readers
          .computeIfAbsent(leaf.dependencyKey(), key -> leaf.dependencies())
          .readUpTo(leaf.mark().value(), next -> open.add(next.source()));
      if (leaf instanceof LinePoint && open.size() == before) {
        return leaf;
      }
    }
    return null;
  }
}
