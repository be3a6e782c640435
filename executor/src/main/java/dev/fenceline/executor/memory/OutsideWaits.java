package dev.fenceline.executor.memory;

import dev.fenceline.executor.core.MonitoredPoint;
import dev.fenceline.executor.event.Dependency;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.event.Point;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether one release is behind a wait that queued work may never end: a stage, or a
 * timeline's value that no queue has a signal for. The work of a queue that takes such a buffer may
 * be the very thing that the wait needs. For the holder of the pool's lock only.
 */
final class OutsideWaits {
  /** A search gives up once it has met this many waits, so that it holds the lock briefly. */
  private static final int MOST_WAITS = 64;

  private final Point uses;
  private boolean isSearched;
  private @Nullable Leaf found;

  OutsideWaits(Point uses) {
    this.uses = uses;
  }

  /** True also if there are too many waits to tell. The answer stands until that wait is met. */
  boolean mayHoldUp() {
    if (!isSearched || (found != null && found.isSettled())) {
      isSearched = true;
      found = search();
    }
    return found != null;
  }

  private @Nullable Leaf search() {
    List<Leaf> met = new ArrayList<>(uses.leaves());
    Map<Object, Dependency.Reader> readers = new HashMap<>();
    for (int i = 0; i < met.size(); i++) {
      Leaf leaf = met.get(i);
      if (leaf.isOver()) {
        continue;
      }
      if (isOutside(leaf)) {
        return leaf;
      }
      Dependency.Reader reader =
          readers.computeIfAbsent(leaf.dependencyKey(), key -> leaf.dependencies());
      long end = leaf.mark().value();
      long read = leaf instanceof MonitoredPoint point ? point.owner().settled() : end;
      do {
        read += Math.min(end - read, MOST_WAITS);
        reader.readUpTo(read, next -> met.add(next.source()));
        if (met.size() > MOST_WAITS) {
          return leaf;
        }
      } while (read < end);
    }
    return null;
  }

  private static boolean isOutside(Leaf leaf) {
    return leaf instanceof LinePoint point
        && !point.isSettled()
        && (point.coversWork() || point.workToWaitFor().isEmpty());
  }
}
