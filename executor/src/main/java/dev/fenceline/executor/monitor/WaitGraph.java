package dev.fenceline.executor.monitor;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.MonitoredPoint;
import dev.fenceline.executor.event.CoveredWork;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.LinePoint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which held queues wait for which, across executors. A key counts as a queue here. A queue needs
 * all of its obstacles. An obstacle needs any one of its <em>enders</em>: the queue that it lies
 * in, or those that have enqueued a signal for it.
 *
 * <p>The queues are read one after another while they run. So a conclusion stands only if a second
 * reading finds them all as before: nothing here moves back, so they were then all held at once.
 * For one thread, and one look.
 *
 * <p>A timeline's enders for one value include those for every higher value. Their lists share
 * their tails, and a search visits each {@link Enders} node once. So its cost is in step with the
 * queues, even if all of them wait for one timeline and signal it.
 */
final class WaitGraph {
  private final Map<Monitored, Optional<Hold>> holds = new LinkedHashMap<>();
  private final Map<Monitored, Enders> alone = new HashMap<>();
  private final Map<Line, NavigableMap<Long, Enders>> promised = new HashMap<>();

  /** A list of enders: one queue, and those that have promised at least as much. */
  static final class Enders {
    final Monitored first;
    final @Nullable Enders rest;

    private Enders(Monitored first, @Nullable Enders rest) {
      this.first = first;
      this.rest = rest;
    }
  }

  @Nullable Hold holdOf(Monitored queue) {
    return holds.computeIfAbsent(queue, key -> Optional.ofNullable(Hold.of(key))).orElse(null);
  }

  /** Null for a stage, a callback, and a timeline that only the host could signal. */
  @Nullable Enders endersOf(Leaf obstacle) {
    Leaf leaf = obstacle.origin();
    if (leaf instanceof MonitoredPoint point) {
      return alone.computeIfAbsent(point.owner(), queue -> new Enders(queue, null));
    }
    LinePoint point = (LinePoint) leaf;
    Map.Entry<Long, Enders> lowest =
        promised
            .computeIfAbsent(point.line(), WaitGraph::endersByValue)
            .ceilingEntry(point.value());
    return lowest == null ? null : lowest.getValue();
  }

  /** One list for each obstacle of the queue that has enders. */
  List<Enders> endersOf(Monitored queue) {
    return Stream.ofNullable(holdOf(queue))
        .flatMap(hold -> hold.obstacles().stream())
        .flatMap(obstacle -> Stream.ofNullable(endersOf(obstacle)))
        .toList();
  }

  /**
   * Whether these queues, and all that they wait for, can be moved only by a signal of the host.
   */
  boolean isAtRest(Collection<Monitored> roots) {
    Set<Monitored> reached = reachableFrom(roots);
    return reached.stream().allMatch(this::isHeldWithNoWork) && isUnchanged(reached);
  }

  /**
   * Those, among these queues and all that they wait for, that pass a test or wait for one that
   * does.
   */
  Set<Monitored> dependingOn(Collection<Monitored> roots, Predicate<Monitored> test) {
    return new Marking(reachableFrom(roots), queue -> test.test(queue) ? 0 : 1).queues;
  }

  /** The cycles, among all that these queues wait for, which no queue can break. */
  List<List<Hold>> cyclesFrom(Collection<Monitored> roots) {
    Set<Monitored> stuck = reachableFrom(roots);
    // A queue may yet move if each of its obstacles has an ender that may, or has none.
    Marking mayMove = new Marking(stuck, queue -> endersOf(queue).size());
    stuck.removeAll(mayMove.queues);
    if (!isUnchanged(stuck)) {
      return List.of();
    }
    List<List<Hold>> cycles = new ArrayList<>();
    Set<Monitored> visited = new HashSet<>();
    for (Monitored start : stuck) {
      List<Hold> path = new ArrayList<>();
      Monitored queue = start;
      while (visited.add(queue)) {
        path.add(requireNonNull(holdOf(queue)));
        queue =
            endersOf(queue).stream()
                .filter(not(mayMove.lists::contains))
                .findFirst()
                .orElseThrow()
                .first;
      }
      int loop = path.indexOf(holdOf(queue));
      if (loop >= 0) {
        cycles.add(path.subList(loop, path.size()));
      }
    }
    return cycles;
  }

  /** A sum that changes whenever these queues, or anything that they wait for, get anywhere. */
  long progressFrom(Collection<Monitored> roots) {
    return reachableFrom(roots).stream()
        .flatMap(
            queue ->
                Stream.concat(
                    Stream.of(queue.settled()),
                    Stream.ofNullable(holdOf(queue)).flatMap(Hold::timelineValues)))
        .reduce(0L, Long::sum);
  }

  Set<Monitored> reachableFrom(Collection<Monitored> roots) {
    Set<Monitored> reached = new LinkedHashSet<>(roots);
    Deque<Monitored> open = new ArrayDeque<>(reached);
    Set<Enders> visited = new HashSet<>();
    while (!open.isEmpty()) {
      for (Enders list : endersOf(open.remove())) {
        for (Enders node = list; node != null && visited.add(node); node = node.rest) {
          if (reached.add(node.first)) {
            open.add(node.first);
          }
        }
      }
    }
    return reached;
  }

  boolean awaitsAStage(Monitored queue) {
    Hold hold = holdOf(queue);
    return hold != null && hold.awaitsAStage();
  }

  private boolean isHeldWithNoWork(Monitored queue) {
    Hold hold = holdOf(queue);
    return hold != null && !hold.mayEndByItself();
  }

  private boolean isUnchanged(Set<Monitored> queues) {
    return queues.stream().allMatch(queue -> requireNonNull(holdOf(queue)).stillHolds());
  }

  /** Each queue that has a signal on its way counts once, at its highest value. */
  private static NavigableMap<Long, Enders> endersByValue(Line line) {
    NavigableMap<Long, Enders> byValue = new TreeMap<>();
    Set<Monitored> listed = new HashSet<>();
    List<CoveredWork> promises = line.promises().toList();
    Enders list = null;
    for (int i = promises.size() - 1; i >= 0; i--) {
      CoveredWork promise = promises.get(i);
      if (promise.end() instanceof MonitoredPoint signaller && listed.add(signaller.owner())) {
        list = new Enders(signaller.owner(), list);
        byValue.put(promise.key, list);
      }
    }
    return byValue;
  }

  /**
   * Passes a mark from enders to those that wait for them. A list is marked once any of its queues
   * is, and a queue once a given number of its lists are.
   */
  private final class Marking {
    final Set<Monitored> queues = new HashSet<>();
    final Set<Enders> lists = new HashSet<>();

    private final Map<Monitored, Integer> missing = new HashMap<>();
    private final Map<Monitored, List<Enders>> listsStartingWith = new HashMap<>();
    private final Map<Enders, Enders> longerList = new HashMap<>();
    private final Map<Enders, List<Monitored>> waiters = new HashMap<>();
    private final Deque<Monitored> open = new ArrayDeque<>();

    /** The queues must include all that they wait for. */
    Marking(Set<Monitored> all, ToIntFunction<Monitored> listsNeeded) {
      for (Monitored queue : all) {
        endersOf(queue).forEach(list -> addWaiter(list, queue));
        count(queue, listsNeeded.applyAsInt(queue));
      }
      while (!open.isEmpty()) {
        listsStartingWith.getOrDefault(open.remove(), List.of()).forEach(this::mark);
      }
    }

    private void addWaiter(Enders list, Monitored queue) {
      for (Enders node = list; node != null && !waiters.containsKey(node); node = node.rest) {
        waiters.put(node, new ArrayList<>());
        listsStartingWith.computeIfAbsent(node.first, key -> new ArrayList<>()).add(node);
        if (node.rest != null) {
          longerList.put(node.rest, node);
        }
      }
      requireNonNull(waiters.get(list)).add(queue);
    }

    private void mark(Enders list) {
      for (Enders node = list; node != null && lists.add(node); node = longerList.get(node)) {
        requireNonNull(waiters.get(node)).forEach(queue -> count(queue, -1));
      }
    }

    private void count(Monitored queue, int change) {
      if (missing.merge(queue, change, Integer::sum) == 0) {
        queues.add(queue);
        open.add(queue);
      }
    }
  }
}
