package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.Claim;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.event.AllOf;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.queues.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A fence on each of several queues, and the wait for all of them. */
final class Barrier {
  private Barrier() {}

  /** Waits for all before it throws the first failure, with those of other faults suppressed. */
  static <C> boolean synchronize(
      List<QueueControl<C>> queues,
      List<AttachedWork<C>> attached,
      Deadline deadline,
      ExceptionFactory<?> exceptions)
      throws InterruptedException {
    List<QueuePoint> points = queues.stream().map(QueueControl::record).toList();
    Point all =
        new AllOf(
            Stream.concat(
                points.stream(), attached.stream().flatMap(work -> work.record().stream())));
    List<Claim<C>> claims = new ArrayList<>();
    try {
      for (int i = 0; i < queues.size() && !deadline.isImmediate(); i++) {
        Claim<C> claim = queues.get(i).claim(points.get(i));
        if (claim != null) {
          claims.add(claim);
          queues.get(i).dispatchSoon();
        }
      }
      if (!Awaiter.await(all, deadline)) {
        return false;
      }
      claims.clear();
    } finally {
      claims.forEach(Claim::withdraw);
    }
    all.throwIfFailed(exceptions);
    return true;
  }
}
