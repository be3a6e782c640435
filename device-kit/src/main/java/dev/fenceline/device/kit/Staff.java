package dev.fenceline.device.kit;

import dev.fenceline.device.Trait;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * The threads that serve a device, as many as an executor has by default, ending in the same order.
 */
final class Staff {
  private final List<Servant> workers;
  private final List<Servant> pollers;

  Staff(CheckedHost<?> host, int queues) {
    boolean mayBlock = host.traits.contains(Trait.SUBMIT_MAY_BLOCK);
    workers = hire(host, "worker-", mayBlock ? Math.max(1, queues) : 1);
    pollers = hire(host, "poller-", mayBlock ? queues : 0);
  }

  Servant workerFor(int queue) {
    return workers.get(queue % workers.size());
  }

  /** For a device whose calls may block. */
  Servant pollerFor(int queue) {
    return pollers.get(queue);
  }

  void start() {
    workers.forEach(Servant::start);
    pollers.forEach(Servant::start);
  }

  /** Ends the workers and then the pollers. The last of them does the action. */
  void endWith(Runnable action) {
    end(workers, () -> end(pollers, action));
  }

  private static void end(List<Servant> servants, Runnable then) {
    if (servants.isEmpty()) {
      then.run();
    }
    AtomicInteger left = new AtomicInteger(servants.size());
    Runnable leave =
        () -> {
          if (left.decrementAndGet() == 0) {
            then.run();
          }
        };
    servants.forEach(servant -> servant.endWith(leave));
  }

  private static List<Servant> hire(CheckedHost<?> host, String role, int count) {
    return IntStream.range(0, count).mapToObj(i -> new Servant(host, role + i)).toList();
  }
}
