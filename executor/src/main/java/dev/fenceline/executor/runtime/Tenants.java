package dev.fenceline.executor.runtime;

import dev.fenceline.executor.state.QueueState;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The software queues on one hardware queue. Added under the registry's lock, removed freely. */
final class Tenants<C> {
  private final ConcurrentSkipListMap<Long, QueueState<C>> queues = new ConcurrentSkipListMap<>();

  void add(Long key, QueueState<C> queue) {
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
    for (QueueState<C> queue : queues.values()) {
      if (!queue.isFinished()) {
        return exclusive || queue.placement.exclusive() ? queue : null;
      }
    }
    return null;
  }
}
