package dev.fenceline.executor.runtime;

import dev.fenceline.executor.dispatch.Claim;
import dev.fenceline.executor.point.AllOf;
import dev.fenceline.executor.point.Point;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.QueuePoint;
import dev.fenceline.executor.thread.Blocking;
import dev.fenceline.queues.Deadline;
import java.util.ArrayList;
import java.util.List;

/** A fence on each of several queues, and the wait for all of them. */
final class Barrier {
  private Barrier() {}

  /** Waits for all before it throws the first failure, with those of other faults suppressed. */
  static <C> boolean synchronize(List<QueueControl<C>> queues, Deadline deadline)
      throws InterruptedException {
    List<QueuePoint> points = queues.stream().map(QueueControl::record).toList();
    Point all = new AllOf(points.stream());
    List<Claim<C>> claims = new ArrayList<>();
    try {
      for (int i = 0; i < queues.size() && !deadline.isImmediate(); i++) {
        Claim<C> claim = queues.get(i).claim(points.get(i));
        if (claim != null) {
          claims.add(claim);
          queues.get(i).scheduled.dispatchSoon();
        }
      }
      if (!Blocking.await(all, deadline)) {
        return false;
      }
      claims.clear();
    } finally {
      claims.forEach(Claim::withdraw);
    }
    all.throwIfFailed();
    return true;
  }
}
