package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.event.Leaf;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** All the work that an executor had accepted at one time. One draining thread uses it. */
final class Tails<C> {
  /** The end of that work, for each queue and key. */
  final Map<Monitored, Leaf> ends = new LinkedHashMap<>();

  /** Each count that rises with new work, and its value at that time. */
  private final Map<LongSupplier, Long> counts = new HashMap<>();

  Tails(Registry<C> registry) {
    counts.put(registry::opened, registry.opened());
    for (QueueControl<C> queue : registry.list()) {
      QueuePoint tail = queue.state.tailPoint();
      ends.put(queue, tail);
      counts.put(queue::acceptedTail, tail.position);
    }
    for (AttachedWork<C> work : registry.attachments.list()) {
      counts.put(work::accepted, work.accepted());
      work.record().forEach(tail -> ends.put(tail.owner(), tail));
    }
  }

  /** Whether work has been added or a queue opened since. */
  boolean haveMoved() {
    return counts.entrySet().stream()
        .anyMatch(then -> then.getKey().getAsLong() != then.getValue());
  }
}
