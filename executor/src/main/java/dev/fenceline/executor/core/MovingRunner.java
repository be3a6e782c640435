package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.QueueSettings.Mode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The dispatcher of one queue that runs on any thread of a host device. It has no thread. Waking it
 * requests its {@link SharedJob}, and whichever thread takes that runs one slice.
 *
 * <p>The job stays pending throughout a turn, so one thread at a time has it. The token, which each
 * of them takes, orders one slice before the next (G1, G2). All else is as for a pinned queue,
 * except that this queue's claims meet no other's.
 */
final class MovingRunner<C> extends SliceRunner<C> {
  private final SharedJobs<C> jobs;
  private final Job<C> job;

  /** The thread of the present or last turn. The token's holder's own. */
  private @Nullable HostThread<C> host;

  /**
   * Where its queue was last kept in {@link SharedJobs#failed}, or -1. The token's holder writes
   * it, for itself and for the thread that removes the queue.
   */
  private volatile int placeInFailed = -1;

  MovingRunner(SharedJobs<C> jobs, DispatchContext context) {
    this(jobs, new Job<>(jobs), context);
  }

  private MovingRunner(SharedJobs<C> jobs, Job<C> job, DispatchContext context) {
    super(job, context);
    this.jobs = jobs;
    this.job = job;
    job.runner = this;
  }

  @Override
  ScheduledQueue<C> schedule(QueueControl<C> control) {
    ScheduledQueue<C> queue = super.schedule(control);
    onPriorityChanged(queue);
    return queue;
  }

  @Override
  void onPriorityChanged(ScheduledQueue<C> queue) {
    job.setHigh(queue.high);
  }

  /** Its own scheduler would keep a failed queue for ever, since no later one comes to it. */
  @Override
  void onIdle(ScheduledQueue<C> queue) {
    if (!queue.state.hasFailure()) {
      forgetFailure();
    } else if (keptQueue() == null) {
      int place = Math.floorMod(jobs.nextPlaceInFailed.getAndIncrement(), jobs.failed.length());
      jobs.failed.set(place, queue);
      placeInFailed = place;
    }
  }

  @Override
  public void onQueueRemoved(boolean isBesideItsParent) {
    super.onQueueRemoved(isBesideItsParent);
    forgetFailure();
  }

  @Override
  boolean hasBorrowedCurrentThread() {
    return jobs.hasBorrowedCurrentThread();
  }

  /** Only one thread and the queue's own callers can mark the token, so its holder goes on. */
  @Override
  boolean tryLeaveToAWorker() {
    return false;
  }

  @Override
  boolean isDeviceClosed() {
    return requireNonNull(host).runner.isDeviceClosed();
  }

  @Override
  @Nullable PendingBatches pendingBatches() {
    return requireNonNull(host).pendingBatches();
  }

  @Override
  List<PendingBatches> allPendingBatches() {
    return jobs.pendingBatches();
  }

  /**
   * A producer that has sent one command is likely to be waiting, and could not cut a pause short.
   * A child's always is.
   */
  @Override
  void planLinger() {
    if (caughtUp != null && caughtUp.lastFetched() > 1 && !caughtUp.state.settings.is(Mode.CHILD)) {
      requireNonNull(host).linger(caughtUp.lastFetched(), caughtUp.state.capacity);
    }
  }

  private void forgetFailure() {
    ScheduledQueue<C> kept = keptQueue();
    if (kept != null) {
      jobs.failed.compareAndSet(placeInFailed, kept, null);
    }
  }

  private @Nullable ScheduledQueue<C> keptQueue() {
    ScheduledQueue<C> kept = placeInFailed < 0 ? null : jobs.failed.get(placeInFailed);
    return kept != null && kept.dispatcher == this ? kept : null;
  }

  /** Returns whether another step should follow. */
  private boolean step(HostThread<C> thread) {
    if (!token.takeOrMark()) {
      return false;
    }
    long takenBefore = slicesTaken;
    boolean more;
    boolean hasSlice;
    try {
      takeInPosts(); // The last slice may have come back while another thread had the token.
      if (host != thread) {
        host = thread;
        slice.runOn(thread.runner);
      }
      more = giveTurn();
      hasSlice = slicesTaken != takenBefore;
      if (hasSlice && running != null && running.state.meter.track != null) {
        running.state.meter.track.placed(slice.start, thread.index);
      }
    } finally {
      release(false);
    }
    if (hasSlice) {
      thread.runner.offer(slice);
    }
    return more;
  }

  private static final class Job<C> extends SharedJob<C> implements Wakeable {
    /** Set by the opening thread, before it publishes the queue. */
    @Nullable MovingRunner<C> runner;

    /** Set by any thread before its request. The job's thread clears it before it takes a step. */
    private volatile boolean isWoken;

    Job(SharedJobs<C> jobs) {
      super(jobs, /* isHigh= */ false);
    }

    @Override
    public boolean wake() {
      if (!isWoken) {
        isWoken = true;
      }
      request();
      return true;
    }

    @Override
    protected boolean runTurn(HostThread<C> thread) {
      if (isWoken) {
        isWoken = false;
      }
      if (requireNonNull(runner).step(thread)) {
        return true;
      }
      release();
      return isWoken && tryKeep();
    }
  }
}
