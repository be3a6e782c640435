package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.Host;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Uninterruptibly;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An executor's threads that serve its device: the workers, a thread for each hardware queue of a
 * device that runs commands inline, and pollers if the device's calls may block. The pollers
 * outlast the others, since a blocked call may be waiting for a poll. The last of all to end closes
 * the device, so that a driver's context is still bound, and so that no user's thread has to wait
 * for a command that is stuck.
 */
final class WorkerPool {
  private final List<Worker> deviceThreads;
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
      int deviceThreads,
      boolean withPollers,
      Settings settings,
      Host host,
      Runnable beforeLeaving,
      Runnable closeDevice) {
    this.beforeLeaving = beforeLeaving;
    this.deviceThreads = newWorkers(deviceThreads, settings);
    this.workers = newWorkers(size, settings);
    this.pollers = newWorkers(withPollers ? size : 0, settings);
    this.host = host;
    this.closeDevice = closeDevice;
    this.workersLeft = new AtomicInteger(size);
    this.allLeft = new AtomicInteger(deviceThreads + size + pollers.size());
  }

  Worker workerFor(int hardwareQueue) {
    return workers.get(hardwareQueue % workers.size());
  }

  Worker deviceThreadFor(int hardwareQueue) {
    return deviceThreads.get(hardwareQueue);
  }

  @Nullable Worker pollerFor(int hardwareQueue) {
    return pollers.isEmpty() ? null : pollers.get(hardwareQueue);
  }

  /** The thread for timers. It is a poller if there is one, since a driver may block a worker. */
  Worker timekeeper() {
    return pollers.isEmpty() ? workers.get(0) : pollers.get(0);
  }

  List<Worker> workersAndPollers() {
    List<Worker> both = new ArrayList<>(workers);
    both.addAll(pollers);
    return both;
  }

  /** If a thread cannot be started, this ends the others, closes the device and throws. */
  void start() {
    Spin idle = host.idlePolicy()::pause;
    try {
      start(deviceThreads, "device-", idle);
      // Beside device threads, a spinning worker would only take their core.
      start(workers, "worker-", deviceThreads.isEmpty() ? idle : Spin.NONE);
      start(pollers, "poller-", idle);
    } catch (RuntimeException | Error e) {
      stop();
      List<Worker> all = new ArrayList<>(deviceThreads);
      all.addAll(workersAndPollers());
      all.subList(threads.size(), all.size()).forEach(this::leave);
      throw e;
    }
  }

  /** Allocates nothing. */
  void stop() {
    stop(deviceThreads);
    stop(workers);
  }

  private static void stop(List<Worker> group) {
    for (int i = 0; i < group.size(); i++) {
      group.get(i).stop();
    }
  }

  void join(Deadline deadline) {
    for (Thread thread : threads) {
      Uninterruptibly.join(thread, deadline);
    }
  }

  private static List<Worker> newWorkers(int count, Settings settings) {
    List<Worker> made = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      made.add(new Worker(settings.clock(), settings.parker()));
    }
    return made;
  }

  private void start(List<Worker> group, String role, Spin idle) {
    for (int i = 0; i < group.size(); i++) {
      Worker worker = group.get(i);
      Thread thread = host.newThread(role + i, () -> work(worker, idle));
      thread.start();
      threads.add(thread);
    }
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
      stop(pollers);
    }
    if (allLeft.decrementAndGet() == 0) {
      closeDevice.run();
    }
  }
}
