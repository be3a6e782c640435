package dev.fenceline.executor.runtime;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.dispatch.Claim;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.Ledger;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.Point;
import dev.fenceline.queues.Deadline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A fence on each of several queues, and the wait for all of them. */
final class Barrier {
  private Barrier() {}

  /** Waits for all before it throws the first failure, with those of other faults suppressed. */
  static <C> boolean synchronize(List<QueueControl<C>> queues, Deadline deadline)
      throws InterruptedException {
    List<Point> points = queues.stream().map(QueueControl::record).toList();
    List<Claim<C>> claims = new ArrayList<>();
    try {
      for (int i = 0; i < queues.size() && !deadline.isImmediate(); i++) {
        Claim<C> claim = queues.get(i).claim(points.get(i));
        if (claim != null) {
          claims.add(claim);
        }
      }
      for (int i = 0; i < queues.size(); i++) {
        if (!queues.get(i).await(points.get(i), deadline)) {
          return false;
        }
      }
      claims.clear();
    } finally {
      claims.forEach(Claim::withdraw);
    }
    throwFailures(points);
    return true;
  }

  private static void throwFailures(List<Point> points) {
    List<CommandFailedException> exceptions = new ArrayList<>();
    Set<Fault> reported = new HashSet<>();
    for (Point point : points) {
      Failure failure = point.failure();
      if (failure == null) {
        continue;
      }
      point.markSeen();
      if (reported.add(failure.fault())) {
        exceptions.add(failure.collect(point.queue.name));
      }
    }
    Ledger.throwFirst(exceptions);
  }
}
