package dev.fenceline.executor.monitor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.core.QueueState;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which held queues wait for which, across executors. A queue needs all of its obstacles. An
 * obstacle needs any one of its <em>enders</em>: the queue that it lies in, or those that have
 * enqueued a signal for it.
 *
 * <p>The queues are read one after another while they run. So a conclusion stands only if a second
 * reading finds them all as before: nothing here moves back, so they were then all held at once.
 * For one thread, and one look.
 */
final class WaitGraph {
  private final Map<QueueState<?>, Optional<Hold>> holds = new LinkedHashMap<>();
  private final Map<Line, Map<QueueState<?>, Long>> promised = new HashMap<>();

  @Nullable Hold holdOf(QueueState<?> queue) {
    return holds.computeIfAbsent(queue, key -> Optional.ofNullable(Hold.of(key))).orElse(null);
  }

  /** Empty for a stage, a callback, and a timeline that only the host could signal. */
  List<QueueState<?>> endersOf(Leaf obstacle) {
    Leaf leaf = obstacle.origin();
    if (leaf instanceof QueuePoint point) {
      return List.of(point.queue);
    }
    LinePoint point = (LinePoint) leaf;
    return promised.computeIfAbsent(point.line(), WaitGraph::highestPromises).entrySet().stream()
        .filter(promise -> promise.getValue() >= point.value())
        .<QueueState<?>>map(Map.Entry::getKey)
        .toList();
  }

  List<QueueState<?>> endersOf(Hold hold) {
    return hold.obstacles().stream().flatMap(leaf -> endersOf(leaf).stream()).distinct().toList();
  }

  /**
   * Whether these queues, and all that they wait for, can be moved only by a signal of the host.
   */
  boolean isAtRest(Collection<QueueState<?>> roots) {
    Set<QueueState<?>> reached = reachableFrom(roots);
    return reached.stream().allMatch(this::isHeldWithNoWork) && isUnchanged(reached);
  }

  /** Whether one of these queues, or one that they wait for, is held by a stage. */
  boolean reachesAStage(Collection<QueueState<?>> roots) {
    return reachableFrom(roots).stream()
        .flatMap(queue -> Stream.ofNullable(holdOf(queue)))
        .anyMatch(Hold::awaitsAStage);
  }

  /** The cycles, among all that these queues wait for, which no queue can break. */
  List<List<Hold>> cyclesFrom(Collection<QueueState<?>> roots) {
    Set<QueueState<?>> stuck = stuckAmong(reachableFrom(roots));
    if (!isUnchanged(stuck)) {
      return List.of();
    }
    List<List<Hold>> cycles = new ArrayList<>();
    Set<QueueState<?>> visited = new HashSet<>();
    for (QueueState<?> start : stuck) {
      List<Hold> path = new ArrayList<>();
      QueueState<?> queue = start;
      while (visited.add(queue)) {
        path.add(requireNonNull(holdOf(queue)));
        queue = blockerOf(queue, stuck).orElseThrow();
      }
      int loop = path.indexOf(holdOf(queue));
      if (loop >= 0) {
        cycles.add(path.subList(loop, path.size()));
      }
    }
    return cycles;
  }

  /** A sum that changes whenever these queues, or anything that they wait for, get anywhere. */
  long progressFrom(Collection<QueueState<?>> roots) {
    return reachableFrom(roots).stream()
        .flatMap(
            queue ->
                Stream.concat(
                    Stream.of(queue.progress.settled.get()),
                    Stream.ofNullable(holdOf(queue)).flatMap(Hold::timelineValues)))
        .reduce(0L, Long::sum);
  }

  Set<QueueState<?>> reachableFrom(Collection<QueueState<?>> roots) {
    Set<QueueState<?>> reached = new LinkedHashSet<>(roots);
    Deque<QueueState<?>> open = new ArrayDeque<>(reached);
    while (!open.isEmpty()) {
      Hold hold = holdOf(open.remove());
      if (hold != null) {
        endersOf(hold).stream().filter(reached::add).forEach(open::add);
      }
    }
    return reached;
  }

  /** Supposes all to be stuck, and strikes out each that has no obstacle with only stuck enders. */
  private Set<QueueState<?>> stuckAmong(Set<QueueState<?>> queues) {
    Map<QueueState<?>, List<QueueState<?>>> dependants = new HashMap<>();
    for (QueueState<?> queue : queues) {
      Stream.ofNullable(holdOf(queue))
          .flatMap(hold -> endersOf(hold).stream())
          .forEach(ender -> dependants.computeIfAbsent(ender, key -> new ArrayList<>()).add(queue));
    }
    Set<QueueState<?>> stuck = new LinkedHashSet<>(queues);
    Deque<QueueState<?>> doubtful = new ArrayDeque<>(queues);
    while (!doubtful.isEmpty()) {
      QueueState<?> queue = doubtful.remove();
      if (stuck.contains(queue) && blockerOf(queue, stuck).isEmpty()) {
        stuck.remove(queue);
        doubtful.addAll(dependants.getOrDefault(queue, List.of()));
      }
    }
    return stuck;
  }

  private Optional<QueueState<?>> blockerOf(QueueState<?> queue, Set<QueueState<?>> stuck) {
    return Stream.ofNullable(holdOf(queue))
        .flatMap(hold -> hold.obstacles().stream())
        .map(this::endersOf)
        .filter(enders -> !enders.isEmpty() && stuck.containsAll(enders))
        .<QueueState<?>>map(enders -> enders.get(0))
        .findFirst();
  }

  private boolean isHeldWithNoWork(QueueState<?> queue) {
    Hold hold = holdOf(queue);
    return hold != null && !hold.awaitsOutsideWork();
  }

  private boolean isUnchanged(Set<QueueState<?>> queues) {
    return queues.stream().allMatch(queue -> requireNonNull(holdOf(queue)).stillHolds());
  }

  /** For each queue that has a signal on its way, the highest value. */
  private static Map<QueueState<?>, Long> highestPromises(Line line) {
    Map<QueueState<?>, Long> highest = new LinkedHashMap<>();
    line.promises()
        .forEach(
            promise -> {
              if (promise.end() instanceof QueuePoint signaller) {
                highest.put(signaller.queue, promise.key);
              }
            });
    return highest;
  }
}
