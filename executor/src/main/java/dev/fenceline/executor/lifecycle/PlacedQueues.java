package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import java.lang.ref.Reference;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The software queues on one hardware queue. Added under the registry's lock, removed freely. */
final class PlacedQueues<C> {
  private final ConcurrentSkipListMap<Long, Reference<QueueControl<C>>> queues =
      new ConcurrentSkipListMap<>();

  void add(Long key, Reference<QueueControl<C>> queue) {
    queues.put(key, queue);
  }

  void remove(Long key) {
    queues.remove(key);
  }

  int count() {
    return queues.size();
  }

  /** A queue that keeps a new one out, or null. */
  @Nullable QueueState<C> obstacleTo(boolean exclusive) {
    // A finished queue's closer can be back here before the completing thread has removed it.
    for (Reference<QueueControl<C>> entry : queues.values()) {
      QueueControl<C> queue = entry.get();
      if (queue != null && !queue.state.isFinished()) {
        return exclusive || queue.state.placement.exclusive() ? queue.state : null;
      }
    }
    return null;
  }
}
