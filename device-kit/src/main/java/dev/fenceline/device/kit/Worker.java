package dev.fenceline.device.kit;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.HardwareQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A worker or a poller: a thread that does each of its jobs when woken for it, or when it is due.
 */
final class Worker {
  private final Semaphore wakeUps = new Semaphore(0);
  private final CheckedHost<?> host;
  private final Thread thread;

  /** Filled before the thread starts. */
  private final List<Job> jobs = new ArrayList<>();

  /** Set by the thread that ends this one, which then wakes it. */
  private volatile @Nullable Runnable lastTask;

  Worker(CheckedHost<?> host, String role) {
    this.host = host;
    this.thread = host.newThread(role, this::run);
  }

  /** The work returns nanoseconds until it is next due. */
  Job newJob(Runnable attach, LongSupplier work) {
    Job job = new Job(attach, work);
    jobs.add(job);
    return job;
  }

  void start() {
    thread.start();
  }

  /** Has the thread leave its jobs, and do one last thing. */
  void endWith(Runnable last) {
    lastTask = last;
    wakeUps.release();
  }

  private void run() {
    jobs.forEach(job -> host.guard(job.attach));
    while (lastTask == null) {
      awaitBell(jobs.stream().mapToLong(Job::doIfDue).min().orElse(HardwareQueue.NEVER));
    }
    requireNonNull(lastTask).run();
  }

  private void awaitBell(long nanos) {
    try {
      if (wakeUps.tryAcquire(nanos, TimeUnit.NANOSECONDS)) {
        wakeUps.drainPermits();
      }
    } catch (InterruptedException ignored) {
      // A command that the device ran on this thread may have left the flag set.
    }
  }

  final class Job {
    private final Runnable attach;
    private final LongSupplier work;

    /** Set by any thread before it wakes the worker, and cleared by the worker before it works. */
    private volatile boolean woken = true;

    // Written by the worker.
    private final AtomicLong rounds = new AtomicLong();
    private volatile long delay;
    private long doneAt;

    private Job(Runnable attach, LongSupplier work) {
      this.attach = attach;
      this.work = work;
    }

    void wake() {
      woken = true;
      wakeUps.release();
    }

    /** Wakes the job. The condition is true once it has begun anew since, and has returned. */
    BooleanSupplier ping() {
      long before = rounds.get();
      return () -> {
        wake();
        return rounds.get() >= before + 2;
      };
    }

    boolean isAtRest() {
      return !woken && delay == HardwareQueue.NEVER;
    }

    private long doIfDue() {
      if (woken || untilDue() <= 0) {
        woken = false;
        delay = 0;
        long next = HardwareQueue.NEVER;
        try {
          next = Math.max(0, work.getAsLong());
        } catch (Throwable thrown) {
          host.lost(thrown);
        }
        doneAt = System.nanoTime();
        delay = next;
        rounds.incrementAndGet();
      }
      return untilDue();
    }

    private long untilDue() {
      return delay == HardwareQueue.NEVER ? delay : delay - (System.nanoTime() - doneAt);
    }
  }
}
