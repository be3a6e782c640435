package dev.fenceline.executor.dispatch;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.state.EpochLink;
import dev.fenceline.executor.state.QueueState;

/**
 * An order to fail a queue that has come to a stand. The token's holder carries it out, so nothing
 * settles meanwhile.
 *
 * @param failure at a slot of the first range that has not settled
 * @param settled where the queue stood; if it has moved since, the order lapses
 * @param abandons whether its events are to complete at once, since that slot may never end
 */
public record Halt(Failure failure, long settled, boolean abandons) {
  void applyTo(QueueState<?> queue) {
    if (queue.progress.settled.get() != settled
        || queue.fetchTail() <= settled
        || queue.newestEpoch().isAbandoned()) {
      return;
    }
    EpochLink first = queue.epochs.oldest().at(settled);
    if (abandons) {
      abandon(queue, first);
    } else if (!first.epoch.skips(settled)) {
      first.epoch.fail(failure);
      queue.faults.file(failure);
    }
  }

  private void abandon(QueueState<?> queue, EpochLink first) {
    if (!first.epoch.tryOverrule(failure)) {
      return;
    }
    queue.faults.file(failure);
    queue.abandon(first.epoch);
    EpochLink before = first;
    for (EpochLink link = first.next(); link != null; before = link, link = link.next()) {
      if (link.epoch.tryOverrule(failure.movedTo(before.end()))) {
        queue.abandon(link.epoch);
      }
    }
  }
}
