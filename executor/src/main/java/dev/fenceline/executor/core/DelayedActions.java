package dev.fenceline.executor.core;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.MpscStack;
import dev.fenceline.queues.Parker;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * Runs actions on a worker, about a millisecond after that has heard of them. None may block. Once
 * the worker is ending they are dropped, so that an ended executor keeps nothing reachable here.
 */
public final class DelayedActions implements Executor, Duty {
  private static final long DELAY_NANOS = 1_000_000;

  /** Any thread adds, and then wakes the worker. If that is ending, either of the two clears it. */
  private final MpscStack<Action> added = new MpscStack<>();

  private final LongSupplier clock;
  private final Wakeable job;

  // The worker's own: the actions whose time is running, and since when.
  private final IntrusiveList<Action> timed = new IntrusiveList<>();
  private long timedSince;

  /** An action that can be added without allocating, and again once it has begun to run. */
  abstract static class Action extends Link implements Runnable {}

  /** The worker must not have started. */
  public DelayedActions(Worker worker, LongSupplier clock) {
    this.clock = clock;
    this.job = worker.newJob(this);
  }

  /** Any thread. Lock-free. */
  @Override
  public void execute(Runnable action) {
    add(
        new Action() {
          @Override
          public void run() {
            action.run();
          }
        });
  }

  /** Any thread. Lock-free, and allocates nothing. */
  void add(Action action) {
    added.push(action);
    if (!job.wake()) {
      added.clear();
    }
  }

  @Override
  public long serve() {
    long now = clock.getAsLong();
    if (!timed.isEmpty() && now - timedSince < DELAY_NANOS) {
      return DELAY_NANOS - (now - timedSince);
    }
    for (Action action = timed.poll(); action != null; action = timed.poll()) {
      action.run();
    }
    added.drainTo(timed);
    timedSince = now;
    return timed.isEmpty() ? HardwareQueue.NEVER : DELAY_NANOS;
  }

  @Override
  public void detach(Parker unused) {
    added.clear();
    for (Action action = timed.first(); action != null; action = timed.first()) {
      action.unlink();
    }
  }
}
