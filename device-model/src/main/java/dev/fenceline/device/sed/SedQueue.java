package dev.fenceline.device.sed;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The hardware queue of a {@link SedDevice}, through which all software queues reach the lanes.
 *
 * <p>It refuses no batch. A queue that meets a full lane is held back alone, in a {@link Backlog},
 * and tries again after each cycle that fires. Cycles are played one by one however late the worker
 * wakes, so what the device already has is never made late by the host.
 *
 * <p>There is no thread here. The executor makes every call but {@link #abort} under its dispatch
 * token, on a worker or inside {@link Host#step}, and that orders all the plain fields.
 */
final class SedQueue implements HardwareQueue<Output> {
  private final Gateware gateware;

  /** Null if time is stepped. */
  private final @Nullable WallClock clock;

  /** The backlog of each software queue, in the order in which they were held back. */
  private final Map<Object, Backlog> held = new LinkedHashMap<>();

  private final BooleanSupplier isAborted = this::isAborted;

  /** Reads the cycle that is being played, however late that is. */
  private final LongSupplier firingClock;

  /** Written by the token's holder before it fires what is due then, for any thread to read. */
  private volatile long steppedTime;

  /** Set by any thread. From then on time stands, and no batch is touched. */
  private volatile boolean aborted;

  SedQueue(SedConfig config, SedListener listener, @Nullable WallClock clock) {
    this.gateware = new Gateware(config, new Reporter(config, listener, /* logs= */ true), 0);
    this.clock = clock;
    this.firingClock = () -> config.readingAt(gateware.now());
  }

  @Override
  public boolean offer(Batch<Output> batch) {
    followClock(); // This comes first, or the batch would be judged by a time that has passed.
    Object origin = batch.origin();
    Backlog ahead = held.get(origin);
    Backlog backlog = ahead != null ? ahead : new Backlog(gateware);
    backlog.add(new SedBatch(batch, isAborted, firingClock));
    if (ahead == null && !backlog.submit()) {
      held.put(origin, backlog);
    }
    return true;
  }

  @Override
  public void flush() {}

  @Override
  public long poll() {
    followClock();
    return clock == null || aborted || gateware.pending() == 0
        ? NEVER
        : clock.nanosUntil(gateware.nextDue());
  }

  @Override
  public boolean skipAhead() {
    return gateware.pending() > 0 && stepToward(Time.CLOCK_LIMIT);
  }

  /**
   * Fires the next cycle and returns true. If that cycle is later than the given time, it only
   * moves the clock to that time.
   */
  boolean stepToward(long time) {
    if (aborted) {
      return false;
    }
    steppedTime = Math.max(gateware.now(), Math.min(time, gateware.nextDue()));
    if (!gateware.stepToward(time)) {
      return false;
    }
    if (!held.isEmpty()) {
      held.values().removeIf(Backlog::submit);
    }
    return true;
  }

  void reset() {
    followClock();
    gateware.reset();
    held.values().forEach(Backlog::flush);
    held.clear();
  }

  Slack slack() {
    return gateware.reporter.slack.snapshot();
  }

  /** Any thread. */
  long now() {
    return clock == null ? steppedTime : clock.now();
  }

  /** Any thread. */
  void abort() {
    aborted = true;
  }

  boolean isAborted() {
    return aborted;
  }

  private void followClock() {
    if (clock != null) {
      long now = clock.now();
      while (stepToward(now)) {}
    }
  }
}
