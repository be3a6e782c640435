package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.Failure;

/**
 * An order to fail a queue that has come to a stand. The token's holder carries it out, so nothing
 * settles meanwhile.
 *
 * @param failure at a slot of the first range that has not settled
 * @param settled where the queue stood; if it has moved since, the order lapses
 * @param reach how much more than that failure it does
 */
public record FailureRequest(Failure failure, long settled, Reach reach) {
  /** Each does what the one before it does, and more. */
  public enum Reach {
    /** The queue skips the rest of its work. */
    FAIL,

    /** Its events complete at once, since that slot may never end. */
    ABANDON,

    /** Its waits are dropped, as by a cancel. A queue in a cycle would otherwise never settle. */
    DROP_WAITS
  }

  void applyTo(QueueState<?> queue) {
    if (queue.progress.settled.get() != settled
        || queue.fetchTail() <= settled
        || queue.newestEpoch().isAbandoned()) {
      return;
    }
    Epoch epoch = queue.epochs.oldest().at(settled).epoch;
    if (reach != Reach.FAIL && epoch.tryOverrule(failure)) {
      queue.faults.file(failure);
      queue.abandon(failure);
      if (reach == Reach.DROP_WAITS) {
        queue.epochs.stop(failure.fault(), /* dropWaits= */ true);
      }
    } else if (reach == Reach.FAIL && !epoch.skips(settled)) {
      epoch.fail(failure);
      queue.faults.file(failure);
    }
  }
}
