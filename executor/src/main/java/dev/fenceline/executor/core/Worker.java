package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.ServiceLoop;
import dev.fenceline.queues.Spin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Does some duties: each when woken for it, and when its device has asked to be polled. */
public final class Worker {
  private static final long NEVER = HardwareQueue.NEVER;

  private final LongSupplier clock;
  private final Parker parker;
  private final ServiceLoop loop;

  /** Filled before the worker starts. */
  private final List<Job> jobs = new ArrayList<>();

  public Worker(LongSupplier clock, Parker parker) {
    this.clock = clock;
    this.parker = parker;
    this.loop = new ServiceLoop(parker);
  }

  /** The body of the worker's thread. Returns once stopped. */
  public void run(Spin idle) {
    for (Job job : jobs) {
      requireNonNull(job.duty).attach();
    }
    loop.run(this::step, idle);
  }

  /** One duty cycle. Returns nanoseconds until the next is needed, unless the worker is woken. */
  public long step() {
    long delay = NEVER;
    for (int i = 0; i < jobs.size(); i++) {
      delay = Math.min(delay, jobs.get(i).serveIfDue());
    }
    return delay;
  }

  /** Whether a step is due for some other reason than time. */
  public boolean isWoken() {
    return jobs.stream().anyMatch(job -> job.woken);
  }

  public void stop() {
    loop.stop();
  }

  /** Call this after {@link #stop}, once {@link #run} has ended or if it never will start. */
  public void detach() {
    for (Job job : jobs) {
      requireNonNull(job.duty).detach(parker);
    }
  }

  /**
   * Adds a duty that calls no device, before the worker starts. It returns nanoseconds until it is
   * next due. Returns a wait-free action that makes it due at once.
   */
  public Runnable addTimer(LongSupplier timer) {
    Job job = newJob(timer::getAsLong);
    job.woken = false;
    return job::wake;
  }

  Job newJob(Duty duty) {
    Job job = newJob();
    job.assign(duty);
    return job;
  }

  /** The job must be assigned its duty before the worker starts. */
  Job newJob() {
    Job job = new Job();
    jobs.add(job);
    return job;
  }

  /** One duty of this worker, and whether it is due. */
  final class Job implements Wakeable {
    /** Written before the worker starts. */
    private @Nullable Duty duty;

    /** Set by any thread before it rings, and cleared by the worker before it serves. */
    private volatile boolean woken = true;

    // The worker's own.
    private long servedAt;
    private long pollDelay = NEVER;

    private Job() {}

    void assign(Duty own) {
      duty = own;
    }

    /**
     * Returns false if the worker is ending, and so may never do the duty again. A stop precedes
     * the last tidy, so either that tidy sees the caller's work or the caller sees the stop.
     */
    @Override
    public boolean wake() {
      if (!woken) {
        woken = true;
      }
      loop.wake();
      return !loop.isStopping();
    }

    boolean isWoken() {
      return woken;
    }

    /** For a duty that goes on without returning. It must look for work if this returns true. */
    boolean takeWakeUp() {
      if (!woken) {
        return false;
      }
      woken = false;
      return true;
    }

    boolean isStopping() {
      return loop.isStopping();
    }

    /** For a worker that has no thread yet: runs another duty cycle whenever this job is woken. */
    void runInstead(LongSupplier dutyCycle) {
      loop.run(dutyCycle, Spin.NONE);
    }

    private long serveIfDue() {
      if (woken || untilPoll() <= 0) {
        woken = false;
        pollDelay = Math.max(0, requireNonNull(duty).serve());
        servedAt = pollDelay == NEVER ? 0 : clock.getAsLong();
      }
      return untilPoll();
    }

    private long untilPoll() {
      return pollDelay == NEVER ? NEVER : pollDelay - (clock.getAsLong() - servedAt);
    }
  }
}
