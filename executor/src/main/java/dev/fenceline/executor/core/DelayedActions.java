package dev.fenceline.executor.core;

import dev.fenceline.device.HardwareQueue;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/** Runs actions on a worker, about a millisecond after that has heard of them. None may block. */
public final class DelayedActions implements Executor {
  private static final long DELAY_NANOS = 1_000_000;

  /** Any thread adds, and then wakes the worker. */
  private final Queue<Runnable> added = new ConcurrentLinkedQueue<>();

  private final LongSupplier clock;
  private final Runnable wake;

  // The worker's own: the actions whose time is running, and since when.
  private final Queue<Runnable> timed = new ArrayDeque<>();
  private long timedSince;

  /** The worker must not have started. */
  public DelayedActions(Worker worker, LongSupplier clock) {
    this.clock = clock;
    this.wake = worker.addTimer(this::serve);
  }

  /** Any thread. Lock-free. */
  @Override
  public void execute(Runnable action) {
    added.add(action);
    wake.run();
  }

  private long serve() {
    long now = clock.getAsLong();
    if (!timed.isEmpty() && now - timedSince < DELAY_NANOS) {
      return DELAY_NANOS - (now - timedSince);
    }
    while (!timed.isEmpty()) {
      timed.remove().run();
    }
    for (Runnable action = added.poll(); action != null; action = added.poll()) {
      timed.add(action);
    }
    timedSince = now;
    return timed.isEmpty() ? HardwareQueue.NEVER : DELAY_NANOS;
  }
}
