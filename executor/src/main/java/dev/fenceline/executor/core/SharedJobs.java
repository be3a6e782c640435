package dev.fenceline.executor.core;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.MpscStack;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that wait for any free thread of a host device: moving queues, and the keys of keyed
 * executors. Adding is lock-free, and no thread ever waits here.
 *
 * <p>Any thread pushes a job. One host thread at a time, the <em>reader</em>, sorts the jobs by
 * priority and takes one. No job waits while a thread is idle, by three rules:
 *
 * <ol>
 *   <li>An adder pushes its job, and then looks for an idle thread to wake.
 *   <li>A thread marks itself idle, and then looks for jobs. It leaves them only to a reader.
 *   <li>Before a thread runs anything, which may never end, it clears its idle mark and stops being
 *       the reader. It then looks for jobs, and wakes an idle thread for them.
 * </ol>
 */
public final class SharedJobs<C> {
  private final List<HostThread<C>> threads = new ArrayList<>();
  private final List<PendingBatches> pendingBatches = new ArrayList<>();
  private final boolean bringsThreads;

  // Any thread pushes to these, which pairs with the loads in hasWork.
  private final MpscStack<SharedJob<C>> added = new MpscStack<>();
  private final MpscStack<Promotion<C>> promoted = new MpscStack<>();

  /** Set by the thread that becomes the reader, and cleared by it. That guards the four lists. */
  private final AtomicBoolean hasReader = new AtomicBoolean();

  private final IntrusiveList<SharedJob<C>> unsorted = new IntrusiveList<>();
  private final IntrusiveList<Promotion<C>> promotions = new IntrusiveList<>();
  private final IntrusiveList<SharedJob<C>> high = new IntrusiveList<>();
  private final IntrusiveList<SharedJob<C>> normal = new IntrusiveList<>();

  /** The reader sets it before it empties the stacks. {@link #hasWork} loads those first. */
  private volatile boolean mayHaveSorted;

  /** A thread raises it before it marks itself idle, and whoever clears that mark lowers it. */
  final AtomicInteger idleThreads = new AtomicInteger();

  /**
   * Keeps the idle moving queues that have failed lately, as a {@link Scheduler} does for its own.
   * Any dispatcher takes the next place, and overwrites what is there.
   */
  final AtomicReferenceArray<@Nullable ScheduledQueue<C>> failed =
      new AtomicReferenceArray<>(UnreportedFailures.LIMIT);

  final AtomicInteger nextPlaceInFailed = new AtomicInteger();

  /** Has the threads of these runners take shared jobs from now on. */
  public SharedJobs(List<Dispatcher<C>> runners) {
    for (Dispatcher<C> runner : runners) {
      threads.add(new HostThread<>(this, (HostRunner<C>) runner, threads.size()));
      pendingBatches.addAll(runner.allPendingBatches());
    }
    bringsThreads = runners.get(0).context.traits().contains(Trait.BRINGS_THREADS);
    for (HostThread<C> thread : threads) {
      thread.runner.hostThread = thread;
      thread.runner.wake();
    }
  }

  public int threadCount() {
    return threads.size();
  }

  /** Those of each hardware queue, if there is a watchdog. */
  public List<PendingBatches> pendingBatches() {
    return pendingBatches;
  }

  /** Whether the device has brought this thread, so that a job may need it. */
  public boolean hasBorrowedCurrentThread() {
    return bringsThreads
        && threads.stream().anyMatch(each -> each.runner.hasBorrowedCurrentThread());
  }

  /** Makes the dispatcher for one moving queue. */
  public Dispatcher<C> newMovingRunner() {
    return new MovingRunner<>(this, threads.get(0).runner.context);
  }

  /** The last of those with the fewest queues, since a new pinned queue goes to the first. */
  int leastUsedThread() {
    HostThread<C> best = threads.get(0);
    for (HostThread<C> thread : threads) {
      if (thread.runner.openQueues() <= best.runner.openQueues()) {
        best = thread;
      }
    }
    return best.index;
  }

  /** For the thread that holds the job's flag. */
  void add(SharedJob<C> job) {
    int preferred = job.lastThread;
    added.push(job);
    signal(preferred);
  }

  /** For a host thread that is about to be the reader, and so needs no other woken yet. */
  void putBack(SharedJob<C> job) {
    added.push(job);
  }

  void promote(SharedJob<C> job) {
    promoted.push(new Promotion<>(job));
    signal(job.lastThread);
  }

  boolean hasWork() {
    return !added.isEmpty() || !promoted.isEmpty() || mayHaveSorted;
  }

  boolean hasReader() {
    return hasReader.get();
  }

  /** Wakes the first idle thread from a given one on. Returns false if there is none. */
  boolean wakeOne(int preferred) {
    for (int i = 0; i < threads.size() && idleThreads.get() > 0; i++) {
      HostThread<C> thread = threads.get((preferred + i) % threads.size());
      if (thread.tryClearIdle()) {
        thread.runner.wake();
        return true;
      }
    }
    return false;
  }

  /**
   * For a host thread, with its own token: takes a job, unless that thread's own queues are due or
   * another thread is the reader. High work comes first, within the quota. Within one priority, the
   * jobs and the thread's own queues take alternate turns.
   */
  @Nullable SharedJob<C> poll(HostThread<C> thread, Scheduler<C> own) {
    if (hasReader.get() || !hasReader.compareAndSet(false, true)) {
      return null;
    }
    try {
      sort();
      boolean hasHigh = !high.isEmpty() || !own.high.isEmpty();
      boolean hasNormal = !normal.isEmpty() || !own.normal.isEmpty();
      boolean isHigh = hasHigh && !(hasNormal && own.quota.isNormalDue());
      IntrusiveList<SharedJob<C>> due = isHigh ? high : normal;
      if (due.isEmpty() || !thread.takeTurn(isHigh, (isHigh ? own.high : own.normal).isEmpty())) {
        return null;
      }
      own.quota.onBatch(isHigh);
      return due.poll();
    } finally {
      mayHaveSorted = !high.isEmpty() || !normal.isEmpty();
      hasReader.set(false);
    }
  }

  /** If every thread is at work, the first to make way takes the job. */
  private void signal(int preferred) {
    if (!wakeOne(preferred)) {
      for (int i = 0; i < threads.size(); i++) {
        threads.get(i).requestYield();
      }
    }
  }

  private void sort() {
    mayHaveSorted = true;
    added.drainTo(unsorted);
    for (SharedJob<C> job = unsorted.poll(); job != null; job = unsorted.poll()) {
      (job.isHigh ? high : normal).addLast(job);
    }
    promoted.drainTo(promotions);
    for (Promotion<C> next = promotions.poll(); next != null; next = promotions.poll()) {
      if (next.job.isLinked()) {
        next.job.unlink();
        high.addLast(next.job);
      }
    }
  }

  /** Asks the reader to move a job that it may have sorted as a normal one. */
  private static final class Promotion<C> extends Link {
    final SharedJob<C> job;

    Promotion(SharedJob<C> job) {
      this.job = job;
    }
  }
}
