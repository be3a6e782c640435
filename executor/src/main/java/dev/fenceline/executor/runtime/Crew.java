package dev.fenceline.executor.runtime;

import dev.fenceline.device.Host;
import dev.fenceline.executor.dispatch.Worker;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Uninterruptibly;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor's workers. The last one to end closes the device, so that a driver's context is still
 * bound, and so that no user's thread has to wait for a command that is stuck.
 */
final class Crew {
  /** Those that dispatch, and then the poller, if there is one. */
  private final List<Worker> workers;

  private final int dispatchers;
  private final Host host;
  private final Runnable closeDevice;
  private final AtomicInteger remaining;

  /** Written by the starting thread. */
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  Crew(int dispatchers, boolean withPoller, Settings settings, Host host, Runnable closeDevice) {
    int size = dispatchers + (withPoller ? 1 : 0);
    this.dispatchers = dispatchers;
    this.workers =
        Stream.generate(() -> new Worker(settings.clock(), settings.parker())).limit(size).toList();
    this.host = host;
    this.closeDevice = closeDevice;
    this.remaining = new AtomicInteger(size);
  }

  Worker workerFor(int hardwareQueue) {
    return workers.get(hardwareQueue % dispatchers);
  }

  @Nullable Worker poller() {
    return workers.size() > dispatchers ? workers.get(dispatchers) : null;
  }

  List<Worker> all() {
    return workers;
  }

  /** If a thread cannot be started, this ends the others, closes the device and throws. */
  void start(Spin idle) {
    try {
      for (Worker worker : workers) {
        String role = threads.size() < dispatchers ? "worker-" + threads.size() : "poller";
        Thread thread = host.newThread(role, () -> work(worker, idle));
        thread.start();
        threads.add(thread);
      }
    } catch (RuntimeException | Error e) {
      stop();
      workers.subList(threads.size(), workers.size()).forEach(this::leave);
      throw e;
    }
  }

  void stop() {
    workers.forEach(Worker::stop);
  }

  void join() {
    // A lambda, since the model checker does not see a join through a method reference.
    threads.forEach(thread -> Uninterruptibly.await(() -> thread.join()));
  }

  private void work(Worker worker, Spin idle) {
    try {
      worker.run(idle);
    } catch (Throwable death) {
      host.lost(death);
    } finally {
      leave(worker);
    }
  }

  private void leave(Worker worker) {
    worker.detach();
    if (remaining.decrementAndGet() == 0) {
      closeDevice.run();
    }
  }
}
