package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.Host;
import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Text;
import dev.fenceline.queues.Uninterruptibly;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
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
  private final Ending ending;

  // Each thread lowers these as it ends.
  private final AtomicInteger workersLeft;
  private final AtomicInteger allLeft;

  /** Filled before the start, if the device brings the threads for its hardware queues. */
  final List<BorrowedThread> borrowed = new ArrayList<>();

  /** Counted down by the last thread to leave, once it has closed the device. */
  private final CountDownLatch allEnded = new CountDownLatch(1);

  /** Written by each thread that starts one. */
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  /** What the threads do for their executor as they end. */
  interface Ending {
    /** For each thread, once it has stopped serving. */
    void beforeLeaving();

    /** For the last thread to leave. */
    void closeDevice();

    /** For the timers' thread, once it has left. It holds no token. */
    void afterTheTimers();
  }

  WorkerPool(
      int size,
      int deviceThreads,
      boolean withPollers,
      Settings settings,
      Host host,
      Ending ending) {
    this.deviceThreads = newWorkers(deviceThreads, settings);
    this.workers = newWorkers(size, settings);
    this.pollers = newWorkers(withPollers ? size : 0, settings);
    this.host = host;
    this.ending = ending;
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

  /** Call this for each hardware queue in turn, before the start, so that it gets no thread. */
  void borrowThreadFor(HostRunner<?> runner, FutureCompleter futures) {
    int index = borrowed.size();
    Worker worker = deviceThreads.get(index);
    Runnable startOwnThread =
        () -> {
          try {
            start(worker, "device-" + index, host.idlePolicy()::pause);
          } catch (RuntimeException | Error noThread) {
            host.lost(noThread);
            leave(worker);
          }
        };
    borrowed.add(new BorrowedThread(runner, futures, () -> leave(worker), startOwnThread));
  }

  /** Call this before the start, once the threads are borrowed: see {@link StandIns}. */
  void standInAfter(long patienceNanos, LongSupplier clock) {
    StandIns standIns = new StandIns(borrowed, patienceNanos, clock, this::startStandIn);
    timekeeper().addTimer(standIns::look).run();
  }

  /** If a thread cannot be started, this ends the others, closes the device and throws. */
  void start() {
    Spin idle = host.idlePolicy()::pause;
    List<Worker> unstarted = new ArrayList<>(borrowed.isEmpty() ? deviceThreads : List.of());
    unstarted.addAll(workersAndPollers());
    try {
      start(borrowed.isEmpty() ? deviceThreads : List.of(), "device-", idle, unstarted);
      // Beside device threads, a spinning worker would only take their core.
      start(workers, "worker-", deviceThreads.isEmpty() ? idle : Spin.NONE, unstarted);
      start(pollers, "poller-", idle, unstarted);
    } catch (RuntimeException | Error e) {
      stop();
      unstarted.forEach(this::leave);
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
    if (!borrowed.isEmpty()) {
      Uninterruptibly.await(
          () -> {
            boolean unused = allEnded.await(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
          });
    }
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

  private void start(List<Worker> group, String role, Spin idle, List<Worker> unstarted) {
    for (int i = 0; i < group.size(); i++) {
      start(group.get(i), role + i, idle);
      unstarted.remove(0);
    }
  }

  private void start(Worker worker, String role, Spin idle) {
    Thread thread = host.newThread(role, () -> work(worker, idle));
    thread.start();
    threads.add(thread);
  }

  private void startStandIn(int index) {
    BorrowedThread place = borrowed.get(index);
    try {
      Thread thread = host.newThread("stand-in-" + index, () -> standIn(place));
      threads.add(thread);
      thread.start();
    } catch (RuntimeException | Error noThread) {
      host.lost(noThread);
    }
  }

  private void standIn(BorrowedThread place) {
    try {
      Log.warn(
          ("work has waited in vain for a device's own thread to take its first turn, so %s runs"
                  + " it until then: start that thread before adding work")
              .formatted(Text.of(Thread.currentThread())),
          null);
      place.standIn();
    } catch (Throwable death) {
      host.lost(death);
    }
  }

  private void work(Worker worker, Spin idle) {
    try {
      worker.run(idle);
    } catch (Throwable death) {
      host.lost(death);
    } finally {
      ending.beforeLeaving();
      leave(worker);
    }
    if (worker == timekeeper()) {
      ending.afterTheTimers();
    }
  }

  private void leave(Worker worker) {
    worker.detach();
    if (workers.contains(worker) && workersLeft.decrementAndGet() == 0) {
      stop(pollers);
      for (int i = 0; i < borrowed.size(); i++) {
        borrowed.get(i).endIfUnneeded();
      }
    }
    if (allLeft.decrementAndGet() == 0) {
      try {
        ending.closeDevice();
      } finally {
        allEnded.countDown();
      }
    }
  }
}
