package dev.fenceline.executor.core;

import dev.fenceline.queues.Link;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Work that any free thread of a host device may take a turn at: see {@link SharedJobs}.
 *
 * <p>A job is <em>pending</em> while it is listed, and while a thread keeps it and will come back
 * to it. A thread that is given the job holds that flag, and must {@link #release} it before its
 * last look for work. A producer publishes its work and then calls {@link #request}. So either the
 * thread sees the work, or the job is listed again.
 */
public abstract class SharedJob<C> extends Link {
  private final SharedJobs<C> jobs;

  /** Set by any thread, and cleared by the one that has the job. */
  private final AtomicBoolean isPending = new AtomicBoolean();

  /** Written by one thread at a time, which then loads the flag above. */
  volatile boolean isHigh;

  /** Written by the thread that takes the job. Others read it only as a hint. */
  int lastThread;

  protected SharedJob(SharedJobs<C> jobs, boolean isHigh) {
    this.jobs = jobs;
    this.isHigh = isHigh;
    this.lastThread = jobs.leastUsedThread();
  }

  /** Does a turn's work. Returns true if this thread keeps the job, and so holds the flag. */
  protected abstract boolean runTurn(HostThread<C> thread);

  /** Any thread. Lock-free, and allocates nothing. */
  public final void request() {
    if (tryKeep()) {
      list();
    }
  }

  /** For a thread that holds the flag, and will not run the job itself. */
  protected final void list() {
    jobs.add(this);
  }

  /** Lets another thread be given the job. */
  protected final void release() {
    isPending.set(false);
  }

  /** Takes the flag, unless the job is pending already. */
  protected final boolean tryKeep() {
    return !isPending.get() && isPending.compareAndSet(false, true);
  }

  /** One thread at a time. A job that is lowered while it is listed has one more high turn. */
  final void setHigh(boolean high) {
    isHigh = high;
    if (high && isPending.get()) {
      jobs.promote(this);
    }
  }
}
