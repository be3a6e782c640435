package dev.fenceline.executor.core;

import dev.fenceline.queues.Padded;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One thread of a host device, as a taker of {@link SharedJobs}. The public methods are for the job
 * that it is running. The others are for that thread too, unless stated.
 */
public final class HostThread<C> extends Padded {
  /** That of its hardware queue. */
  public final int index;

  final HostRunner<C> runner;

  private final SharedJobs<C> jobs;
  private final Arrivals<C> arrivals;

  /** Set by this thread, and cleared by it or by the one that wakes it. */
  private final AtomicBoolean isIdle = new AtomicBoolean();

  /** The job of its last turn, if that wants another. */
  private @Nullable SharedJob<C> kept;

  // Whether the last turn of each priority that its own queues also wanted went to a job.
  private boolean wasHighTurnAJobs;
  private boolean wasNormalTurnAJobs;

  HostThread(SharedJobs<C> jobs, HostRunner<C> runner, int index) {
    this.jobs = jobs;
    this.runner = runner;
    this.arrivals = runner.arrivals;
    this.index = index;
  }

  /** Whether other work is waiting for this thread, so that the turn should end soon. */
  public boolean isWanted() {
    return arrivals.urgent.get() != 0;
  }

  /** Whether the device has brought the thread, whose interrupt flag is then not ours to clear. */
  public boolean isBorrowed() {
    return runner.isBorrowed();
  }

  /** For a job that has caught up after so many commands: pauses before the next turn. */
  public void linger(int commands, int capacity) {
    runner.lingerFor(SliceRunner.lingerNanos(commands, capacity));
  }

  /** Any thread. Null unless there is a watchdog. */
  public @Nullable PendingBatches pendingBatches() {
    return runner.pendingBatches();
  }

  /** Any thread. */
  boolean hasJobsWaiting() {
    return jobs.hasWork() && !runner.isReserved();
  }

  /** Any thread. */
  void requestYield() {
    if (!runner.isReserved()) {
      arrivals.requestYield();
    }
  }

  /** Any thread. */
  boolean tryClearIdle() {
    boolean isCleared = isIdle.get() && isIdle.compareAndSet(true, false);
    if (isCleared) {
      jobs.idleThreads.decrementAndGet();
    }
    return isCleared;
  }

  void leaveIdle() {
    boolean unused = tryClearIdle();
  }

  /**
   * Returns false if it must take another step. A borrowed thread cannot be woken, and looks for
   * jobs in each of its turns.
   */
  boolean tryGoIdle() {
    if (runner.isReserved() || runner.isBorrowed()) {
      return true;
    }
    jobs.idleThreads.incrementAndGet();
    isIdle.set(true);
    return !jobs.hasWork() || jobs.hasReader();
  }

  void passOnWakeUp() {
    if (jobs.hasWork()) {
      jobs.wakeOne(index + 1);
    }
  }

  boolean hasJobToChoose() {
    return kept != null || hasJobsWaiting();
  }

  /** With the token. A job stays on this thread for as long as nothing else wants a turn. */
  @Nullable SharedJob<C> choose(Scheduler<C> own) {
    SharedJob<C> last = kept;
    kept = null;
    boolean isReserved = runner.isReserved();
    if (last != null) {
      if (!isReserved && !own.hasReadyQueue() && !jobs.hasWork()) {
        return last;
      }
      jobs.putBack(last);
    }
    return isReserved ? null : jobs.poll(this, own);
  }

  /** Returns whether a job has this turn, which it may have to leave to the thread's own queues. */
  boolean takeTurn(boolean isHigh, boolean isUncontested) {
    boolean isJobs = isUncontested || !(isHigh ? wasHighTurnAJobs : wasNormalTurnAJobs);
    if (isHigh) {
      wasHighTurnAJobs = isJobs;
    } else {
      wasNormalTurnAJobs = isJobs;
    }
    return isJobs;
  }

  void run(SharedJob<C> job) {
    if (job.lastThread != index) {
      job.lastThread = index;
    }
    try {
      kept = job.runTurn(this) ? job : null;
    } catch (Throwable bug) {
      runner.context.host().lost(bug);
    }
  }

  void giveBackJob() {
    SharedJob<C> last = kept;
    kept = null;
    if (last != null) {
      jobs.add(last);
    }
  }
}
