package dev.fenceline.device.kit;

import dev.fenceline.device.Trait;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * The threads that serve a device, as many as an executor has by default, ending in the same order.
 */
final class DeviceThreads {
  private final List<Worker> workers;
  private final List<Worker> pollers;

  DeviceThreads(CheckedHost<?> host, int queues) {
    boolean mayBlock = host.traits.contains(Trait.SUBMIT_MAY_BLOCK);
    workers =
        startWorkers(
            host,
            "worker-",
            mayBlock || host.traits.contains(Trait.RUNS_INLINE) ? Math.max(1, queues) : 1);
    pollers = startWorkers(host, "poller-", mayBlock ? queues : 0);
  }

  Worker workerFor(int queue) {
    return workers.get(queue % workers.size());
  }

  /** Only a device whose calls may block has these. */
  Worker pollerFor(int queue) {
    return pollers.get(queue);
  }

  void start() {
    workers.forEach(Worker::start);
    pollers.forEach(Worker::start);
  }

  /** Ends the workers and then the pollers. The last of them does the action. */
  void endWith(Runnable action) {
    end(workers, () -> end(pollers, action));
  }

  private static void end(List<Worker> workers, Runnable then) {
    if (workers.isEmpty()) {
      then.run();
    }
    AtomicInteger left = new AtomicInteger(workers.size());
    Runnable leave =
        () -> {
          if (left.decrementAndGet() == 0) {
            then.run();
          }
        };
    workers.forEach(worker -> worker.endWith(leave));
  }

  private static List<Worker> startWorkers(CheckedHost<?> host, String role, int count) {
    return IntStream.range(0, count).mapToObj(i -> new Worker(host, role + i)).toList();
  }
}
