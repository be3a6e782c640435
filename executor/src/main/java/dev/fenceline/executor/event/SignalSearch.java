package dev.fenceline.executor.event;

import dev.fenceline.executor.event.Dependency.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds whether a queued signal is behind a wait for a lower value of its own timeline, through any
 * number of queues. That value must then come from somebody else, and must not cover the signal, or
 * neither might ever settle. Each search is one thread's own.
 *
 * <p>The search follows every {@link Dependency}, and reads each once for each kind of path to it.
 * A wait for the value counts unless the path only covers it. A path that goes on to a wait for a
 * {@code settled()} event counts again, since the signal's own {@code settled()} needs that wait.
 *
 * <p>A plain wait in a queue that has not failed either lasts until its source has succeeded, or
 * fails the signal. So what a signal needs through such waits never changes, and is searched only
 * once. That first search stops at the signal's <em>inputs</em>, which are all its other
 * dependencies. Those can let the signal go in other ways, so each later search starts from them.
 */
final class SignalSearch {
  /** Many signals behind the same waits would otherwise keep memory that grows as a square. */
  private static final int MOST_INPUTS_KEPT = 64;

  private final Deque<Dependency> open = new ArrayDeque<>();
  private final Map<Route, Dependency.Reader> readers = new HashMap<>();

  private SignalSearch() {}

  /** Whether the signal is waiting for this value, or for a higher one of the same timeline. */
  static boolean isWaitingFor(CoveredWork signal, LinePoint value) {
    SignalSearch search = new SignalSearch();
    search.open.addAll(inputsOf(signal));
    for (Dependency path = search.open.poll(); path != null; path = search.open.poll()) {
      if (path.kind() != Kind.COVERS && path.source().mark().covers(value.mark())) {
        return true;
      }
      search.open.addAll(search.extend(path));
    }
    return false;
  }

  private static List<Dependency> inputsOf(CoveredWork signal) {
    List<Dependency> known = signal.inputs;
    Leaf end = signal.end();
    if (end == null) {
      return List.of();
    }
    if (known != null && !end.isSkipping()) {
      return known;
    }
    List<Dependency> inputs = new ArrayList<>();
    SignalSearch search = new SignalSearch();
    for (Dependency path = new Dependency(end, Kind.AWAITS);
        path != null;
        path = search.open.poll()) {
      boolean isPlain = path.kind() == Kind.AWAITS && !(path.source() instanceof LinePoint);
      List<Dependency> further =
          isPlain && !path.source().isSkipping() ? search.extend(path) : null;
      if (further != null && !path.source().isSkipping()) { // Or a wait was let go meanwhile.
        search.open.addAll(further);
      } else {
        inputs.add(path);
      }
    }
    if (inputs.size() <= MOST_INPUTS_KEPT) {
      signal.inputs = inputs;
    }
    return inputs;
  }

  /** The signal's dependencies through a leaf, except those that this search has read already. */
  private List<Dependency> extend(Dependency path) {
    Leaf leaf = path.source();
    List<Dependency> further = new ArrayList<>();
    readers
        .computeIfAbsent(new Route(leaf.dependencyKey(), path.kind()), route -> leaf.dependencies())
        .readUpTo(
            leaf.mark().value(),
            next -> further.add(new Dependency(next.source(), path.kind().then(next.kind()))));
    return further;
  }

  private record Route(Object dependencyKey, Kind kind) {}
}
