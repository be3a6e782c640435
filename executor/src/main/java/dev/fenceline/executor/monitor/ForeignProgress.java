package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.Monitored;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Follows the queues of other executors that a watched one waits for, from look to look. Such a
 * queue has moved if it, or anything that it waits for, stands elsewhere than at the last look. One
 * search finds all of those, however long the chains are. For the watchdog's thread.
 */
final class ForeignProgress {
  /** By the queue's identity, so that no queue is kept reachable. */
  private Map<Object, List<?>> snapshots = Map.of();

  private Map<Object, Long> lastMoves = Map.of();
  private long looks;

  /** Takes one look at these queues and at all that they wait for. */
  void update(WaitGraph graph, Collection<Monitored> foreign) {
    Set<Monitored> reached = graph.reachableFrom(foreign);
    Map<Object, List<?>> before = snapshots;
    Map<Object, List<?>> now =
        reached.stream()
            .collect(
                Collectors.toMap(queue -> queue.identity(), queue -> snapshotOf(queue, graph)));
    Set<Monitored> moved =
        graph.dependingOn(
            reached,
            queue -> !Objects.equals(now.get(queue.identity()), before.get(queue.identity())));
    looks++;
    Map<Object, Long> next = new HashMap<>();
    for (Monitored queue : reached) {
      next.put(queue.identity(), moved.contains(queue) ? looks : lastMoveOf(queue));
    }
    snapshots = now;
    lastMoves = next;
  }

  /** The number of the last look at which the queue had moved. */
  long lastMoveOf(Monitored queue) {
    return lastMoves.getOrDefault(queue.identity(), 0L);
  }

  private static List<?> snapshotOf(Monitored queue, WaitGraph graph) {
    Hold hold = graph.holdOf(queue);
    return hold == null
        ? List.of(queue.settled())
        : List.of(hold.position(), hold.obstacles().size(), hold.timelineValues().toList());
  }
}
