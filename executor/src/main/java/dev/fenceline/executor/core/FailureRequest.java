package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.Failure;

/**
 * An order to fail a queue that has come to a stand. The token's holder carries it out, so nothing
 * settles meanwhile.
 *
 * @param failure at a slot of the first range that has not settled
 * @param settled where the queue stood; if it has moved since, the order lapses
 * @param abandons whether its events are to complete at once, since that slot may never end. Its
 *     waits are then dropped as at a cancel, or one that is in a cycle would never let it settle.
 */
public record FailureRequest(Failure failure, long settled, boolean abandons) {
  void applyTo(QueueState<?> queue) {
    if (queue.progress.settled.get() != settled
        || queue.fetchTail() <= settled
        || queue.newestEpoch().isAbandoned()) {
      return;
    }
    Epoch epoch = queue.epochs.oldest().at(settled).epoch;
    EpochLink latest = queue.epochs.latest(); // A reset in answer to this failure is spared.
    if (abandons && epoch.tryOverrule(failure)) {
      queue.faults.file(failure);
      queue.epochs.stopUpTo(latest, failure.fault(), /* dropWaits= */ true);
      queue.abandon(failure);
    } else if (!abandons && !epoch.skips(settled)) {
      epoch.fail(failure);
      queue.faults.file(failure);
    }
  }
}
