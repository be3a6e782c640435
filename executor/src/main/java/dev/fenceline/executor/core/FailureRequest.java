package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.Failure;

/**
 * An order to fail a queue that has come to a stand. The token's holder carries it out, so nothing
 * settles meanwhile.
 *
 * @param failure at a slot of the first range that has not settled
 * @param settled where the queue stood; if it has moved since, the order lapses
 * @param abandons whether its events are to complete at once, since that slot may never end
 */
public record FailureRequest(Failure failure, long settled, boolean abandons) {
  void applyTo(QueueState<?> queue) {
    if (queue.progress.settled.get() != settled
        || queue.fetchTail() <= settled
        || queue.newestEpoch().isAbandoned()) {
      return;
    }
    Epoch epoch = queue.epochs.oldest().at(settled).epoch;
    if (abandons && epoch.tryOverrule(failure)) {
      queue.faults.file(failure);
      queue.abandon(failure);
    } else if (!abandons && !epoch.skips(settled)) {
      epoch.fail(failure);
      queue.faults.file(failure);
    }
  }
}
