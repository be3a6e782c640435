package dev.fenceline.executor.event;

import dev.fenceline.executor.event.Dependency.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Finds whether a queued signal is behind a wait for a lower value of its own timeline, through any
 * number of queues. That value must then come from somebody else, and must not cover the signal, or
 * neither might ever settle. Each search is one thread's own.
 *
 * <p>The search follows every {@link Dependency}, and reads each once for each kind of path to it.
 * A wait for the value counts unless the path only covers it. A path that goes on to a wait for a
 * {@code settled()} event counts again, since the signal's own {@code settled()} needs that wait.
 *
 * <p>Many cancels may ask about one signal, so the first search leaves a {@link Summary} with it. A
 * plain wait in a queue that has not failed either lasts until its source has succeeded, or fails
 * the signal. So the paths through such waits hold for as long as the lines on them do not change.
 * The summary stands for those paths, and a later search follows only the others.
 */
final class SignalSearch {
  /** Many signals behind the same waits would otherwise keep memory that grows as a square. */
  private static final int LARGEST_SUMMARY = 64;

  private static final Comparator<Dependency> BY_POSITION =
      Comparator.comparingLong(path -> path.source().mark().value());

  private final Deque<Dependency> open = new ArrayDeque<>();
  private final Map<Route, Dependency.Reader> readers = new HashMap<>();

  private SignalSearch() {}

  /** Whether a signal of this timeline is waiting for this value, or for a higher one. */
  static boolean isWaitingFor(CoveredWork signal, LinePoint value) {
    Leaf end = signal.end();
    if (end == null) {
      return false;
    }
    Summary summary = signal.summary;
    if (summary == null || end.isSkipping() || !summary.isCurrent()) {
      summary = new SignalSearch().summarize(end, value.line());
      boolean isSmall = summary.lines.size() + summary.otherPaths.size() <= LARGEST_SUMMARY;
      signal.summary = isSmall ? summary : null;
    }
    return summary.highestAwaited >= value.value()
        || new SignalSearch().reaches(summary.otherPaths, value);
  }

  private Summary summarize(Leaf end, Line timeline) {
    long highestAwaited = -1;
    Map<Line, Line.Version> lines = new HashMap<>();
    Map<Route, Dependency> otherPaths = new HashMap<>();
    for (Dependency path = new Dependency(end, Kind.AWAITS); path != null; path = open.poll()) {
      Leaf leaf = path.source();
      highestAwaited = Math.max(highestAwaited, awaitedValue(path, timeline));
      if (leaf instanceof LinePoint value) {
        lines.computeIfAbsent(value.line(), Line::version);
        open.addAll(extend(path));
        continue;
      }
      List<Dependency> further =
          path.kind() == Kind.AWAITS && !leaf.isSkipping() ? extend(path) : null;
      if (further != null && !leaf.isSkipping()) { // Or a wait was let go meanwhile.
        open.addAll(further);
      } else {
        otherPaths.merge(routeOf(path), path, BinaryOperator.maxBy(BY_POSITION));
      }
    }
    return new Summary(highestAwaited, lines, List.copyOf(otherPaths.values()));
  }

  private boolean reaches(List<Dependency> paths, LinePoint value) {
    open.addAll(paths);
    for (Dependency path = open.poll(); path != null; path = open.poll()) {
      if (awaitedValue(path, value.line()) >= value.value()) {
        return true;
      }
      open.addAll(extend(path));
    }
    return false;
  }

  /** The value of the timeline that a path waits for, or -1. */
  @SuppressWarnings("ReferenceEquality")
  private static long awaitedValue(Dependency path, Line timeline) {
    return path.kind() != Kind.COVERS
            && path.source() instanceof LinePoint value
            && value.line() == timeline
        ? value.value()
        : -1;
  }

  /** The signal's dependencies through a leaf, except those that this search has read already. */
  private List<Dependency> extend(Dependency path) {
    Leaf leaf = path.source();
    List<Dependency> further = new ArrayList<>();
    readers
        .computeIfAbsent(routeOf(path), route -> leaf.dependencies())
        .readUpTo(
            leaf.mark().value(),
            next -> further.add(new Dependency(next.source(), path.kind().then(next.kind()))));
    return further;
  }

  private static Route routeOf(Dependency path) {
    return new Route(path.source().dependencyKey(), path.kind());
  }

  /**
   * What a search has found out about a signal. It never changes.
   *
   * @param highestAwaited the highest value of its timeline that the lasting paths wait for, or -1
   * @param lines the timelines and stages on those paths, as they were before they were read
   * @param otherPaths those that lead to a failed queue, or through more than plain waits
   */
  record Summary(long highestAwaited, Map<Line, Line.Version> lines, List<Dependency> otherPaths) {
    boolean isCurrent() {
      return lines.entrySet().stream().allMatch(at -> at.getKey().version().equals(at.getValue()));
    }
  }

  private record Route(Object dependencyKey, Kind kind) {}
}
