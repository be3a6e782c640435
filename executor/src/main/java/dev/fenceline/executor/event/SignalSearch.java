package dev.fenceline.executor.event;

import dev.fenceline.executor.trace.Mark;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether a queued signal is waiting for some point, through any number of queues. That point
 * must then not cover the signal, or neither would ever settle. Each search is one thread's own.
 *
 * <p>A plain wait in a queue that has not failed either lasts until its source has succeeded, or
 * fails the signal. So what a signal needs through such waits never changes, and is searched only
 * once. That first search stops at the signal's <em>inputs</em>: timelines, stages, {@code
 * settled()} events, and queues that are skipping slots. Those can let the signal go in other ways,
 * so each later search starts from them.
 */
final class SignalSearch {
  /** Many signals behind the same waits would otherwise keep memory that grows as a square. */
  private static final int MOST_INPUTS_KEPT = 64;

  private final Deque<Leaf> open = new ArrayDeque<>();

  /** The highest value reached on each queue or timeline, which covers all the lower ones. */
  private final Map<Route, Long> highest = new HashMap<>();

  private SignalSearch() {}

  /** Whether the signal is waiting for one of these points, or a later one on the same counter. */
  static boolean isWaitingFor(CoveredWork signal, List<Mark> points) {
    SignalSearch search = new SignalSearch();
    search.open.addAll(inputsOf(signal));
    for (Leaf leaf = search.next(); leaf != null; leaf = search.next()) {
      Mark found = leaf.mark();
      if (points.stream().anyMatch(found::covers)) {
        return true;
      }
      search.open.add(leaf.origin());
      Stream.concat(leaf.isSettled() ? Stream.empty() : leaf.awaitedLeaves(), leftBehindBy(leaf))
          .forEach(search.open::add);
    }
    return false;
  }

  /** What a {@code settled()} event waits for beyond its own leaf. It starts no further search. */
  private static Stream<Leaf> leftBehindBy(Leaf leaf) {
    if (leaf.mayFail()) {
      return Stream.empty();
    }
    if (leaf instanceof LinePoint value) {
      return value.isReachedOnATimeline() ? Stream.empty() : value.awaitedLeaves();
    }
    return CoveredWork.ends(leaf.workLeftBehind());
  }

  @SuppressWarnings("ReferenceEquality")
  private static List<Leaf> inputsOf(CoveredWork signal) {
    List<Leaf> known = signal.inputs;
    Leaf end = signal.end();
    if (known != null || end == null) {
      return known != null ? known : List.of();
    }
    List<Leaf> inputs = new ArrayList<>();
    SignalSearch search = new SignalSearch();
    for (Leaf leaf = end; leaf != null; leaf = search.next()) {
      boolean isPlain = !(leaf instanceof LinePoint) && (leaf.mayFail() || leaf == end);
      List<Leaf> awaited = isPlain ? leaf.awaitedLeaves().toList() : List.of();
      if (isPlain && !leaf.isSkipping()) { // In this order, so that no wait above was let go.
        search.open.addAll(awaited);
      } else {
        inputs.add(leaf);
      }
    }
    if (inputs.size() <= MOST_INPUTS_KEPT) {
      signal.inputs = inputs;
    }
    return inputs;
  }

  /** The latest wait comes first, since its source tends to cover those of the earlier ones. */
  private @Nullable Leaf next() {
    for (Leaf leaf = open.pollLast(); leaf != null; leaf = open.pollLast()) {
      Mark mark = leaf.mark();
      Route route = new Route(mark.counter(), leaf.mayFail());
      if (mark.value() > highest.getOrDefault(route, Long.MIN_VALUE)) {
        highest.put(route, mark.value());
        return leaf;
      }
    }
    return null;
  }

  /** A {@code settled()} event leads further than a plain one, so each kind is counted apart. */
  private record Route(Object counter, boolean mayFail) {}
}
