package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.Monitored;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue that has stalled if it is found the same for a whole deadline.
 *
 * @param queue the queue
 * @param settled where it stands
 * @param progress changes whenever it, or what it is waiting its turn behind, gets anywhere
 * @param diagnosis gives null if the queue is not to blame, or has moved
 */
record Suspect(
    Monitored queue, long settled, Object progress, Supplier<@Nullable Stall> diagnosis) {
  /** Includes the epoch, so that work added after a reset gets a deadline of its own. */
  Object key() {
    return List.of(queue, settled, progress, queue.newestEpoch());
  }
}
