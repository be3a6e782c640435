package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.Host;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Uninterruptibly;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor's workers, and its pollers if the device's calls may block. The pollers outlast the
 * workers, since a blocked call may be waiting for a poll. The last of all to end closes the
 * device, so that a driver's context is still bound, and so that no user's thread has to wait for a
 * command that is stuck.
 */
final class WorkerPool {
  private final List<Worker> workers;
  private final List<Worker> pollers;
  private final Host host;
  private final Runnable beforeLeaving;
  private final Runnable closeDevice;

  // Each thread lowers these as it ends.
  private final AtomicInteger workersLeft;
  private final AtomicInteger allLeft;

  /** Written by the starting thread. */
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  WorkerPool(
      int size,
      boolean withPollers,
      Settings settings,
      Host host,
      Runnable beforeLeaving,
      Runnable closeDevice) {
    this.beforeLeaving = beforeLeaving;
    Supplier<Worker> newWorker = () -> new Worker(settings.clock(), settings.parker());
    this.workers = Stream.generate(newWorker).limit(size).toList();
    this.pollers = Stream.generate(newWorker).limit(withPollers ? size : 0).toList();
    this.host = host;
    this.closeDevice = closeDevice;
    this.workersLeft = new AtomicInteger(size);
    this.allLeft = new AtomicInteger(size + pollers.size());
  }

  Worker workerFor(int hardwareQueue) {
    return workers.get(hardwareQueue % workers.size());
  }

  @Nullable Worker pollerFor(int hardwareQueue) {
    return pollers.isEmpty() ? null : pollers.get(hardwareQueue);
  }

  /** The thread for timers. It is a poller if there is one, since a driver may block a worker. */
  Worker timekeeper() {
    return pollers.isEmpty() ? workers.get(0) : pollers.get(0);
  }

  /** The workers, and then the pollers. */
  List<Worker> all() {
    return Stream.concat(workers.stream(), pollers.stream()).toList();
  }

  /** If a thread cannot be started, this ends the others, closes the device and throws. */
  void start(Spin idle) {
    List<Worker> all = all();
    try {
      for (Worker worker : all) {
        String role = threads.size() < workers.size() ? "worker-" : "poller-";
        Thread thread =
            host.newThread(role + threads.size() % workers.size(), () -> work(worker, idle));
        thread.start();
        threads.add(thread);
      }
    } catch (RuntimeException | Error e) {
      stop();
      all.subList(threads.size(), all.size()).forEach(this::leave);
      throw e;
    }
  }

  /** Allocates nothing. */
  void stop() {
    for (int i = 0; i < workers.size(); i++) {
      workers.get(i).stop();
    }
  }

  void join(Deadline deadline) {
    threads.forEach(thread -> Uninterruptibly.join(thread, deadline));
  }

  private void work(Worker worker, Spin idle) {
    try {
      worker.run(idle);
    } catch (Throwable death) {
      host.lost(death);
    } finally {
      beforeLeaving.run();
      leave(worker);
    }
  }

  private void leave(Worker worker) {
    worker.detach();
    if (workers.contains(worker) && workersLeft.decrementAndGet() == 0) {
      pollers.forEach(Worker::stop);
    }
    if (allLeft.decrementAndGet() == 0) {
      closeDevice.run();
    }
  }
}
