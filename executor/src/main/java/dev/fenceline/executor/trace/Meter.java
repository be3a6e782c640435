package dev.fenceline.executor.trace;

import dev.fenceline.executor.failure.Causes;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Deadline;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All that observes one queue. Any thread may use it. */
public final class Meter {
  public final String name;
  public final Stopwatch full;
  public final Stopwatch waiting = new Stopwatch(null);

  /** Only if the executor has a trace. */
  public final @Nullable Track track;

  /** Only if the queue records them. */
  public final @Nullable LatencyLog latencies;

  /** Raised by whichever thread reports the failure. */
  public final AtomicLong failed = new AtomicLong();

  private final HardwareQueueMeter totals;

  public Meter(
      String name,
      HardwareQueueMeter totals,
      @Nullable Track track,
      @Nullable LatencyLog latencies) {
    this.totals = totals;
    this.full = new Stopwatch(totals.full);
    this.name = name;
    this.track = track;
    this.latencies = latencies;
  }

  /** Whether each enqueue is of interest. */
  public boolean watchesEnqueues() {
    return track != null || latencies != null;
  }

  /** Returns what to pass to {@link #endSynchronize}. */
  public long beginSynchronize() {
    return latencies == null ? 0 : System.nanoTime();
  }

  /** A call that only polls does not count. */
  public void endSynchronize(long start, Deadline deadline) {
    if (latencies != null && !deadline.isImmediate()) {
      latencies.synchronize.record(System.nanoTime() - start);
    }
  }

  /** Counts a command, signal, callback or task that has failed. */
  public void countFailure() {
    failed.incrementAndGet();
    totals.failed.incrementAndGet();
  }

  public void tellListener(Failure failure) {
    totals.tellListener(failure);
  }

  /** Only text is kept, since an exception may hold on to its command. */
  public void onFault(Failure failure) {
    if (track == null && !FlightEvents.isOn()) {
      return;
    }
    String what = failure.describe(name) + ": " + Causes.describe(failure.fault().cause());
    if (track != null) {
      track.fault(failure.position(), what);
    }
    if (FlightEvents.isOn()) {
      FlightEvents.fault(name, failure.position(), what);
    }
  }
}
