package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.Leaf;

/** Follows a wait that is not met, in software or on the device. For the token's holder only. */
final class WaitWatch {
  private WaitWatch() {}

  /**
   * Watches for the source's next change. One that has failed early may never settle, so the queue
   * fails early as well, once it has nothing ahead of the wait.
   */
  static void start(Watch watch, QueueState<?> queue, Wait wait, Epoch epoch, long position) {
    Leaf incomplete = wait.incompleteObstacle(epoch, position);
    if (incomplete != null) {
      watch.start(incomplete::whenComplete);
      return;
    }
    Leaf failedEarly = wait.obstacle(epoch, position, leaf -> true);
    if (failedEarly == null || failedEarly.failure() == null) {
      watch.fire();
      return;
    }
    epoch.inherit(wait.source().failure(), position);
    queue.faults.adopt(epoch, position);
    if (queue.progress.settled.get() == position) {
      queue.abandon(requireNonNull(epoch.failure()));
    }
    watch.start(failedEarly::whenSettled);
  }
}
