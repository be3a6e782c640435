package dev.fenceline.executor;

import dev.fenceline.executor.core.QueueState;
import dev.fenceline.queues.Text;
import java.time.Duration;

/**
 * A queue's gauges and totals. Immutable. They count entries: commands, waits, signals, callbacks
 * and timed events. They are read one after another without stopping the queue, so they are exact
 * only at rest.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class QueueStats {
  private final String name;
  private final int hardwareQueue;
  private final long accepted;
  private final long depth;
  private final long inFlight;
  private final long finished;
  private final long failed;
  private final long skipped;
  private final long inDoubt;
  private final long fullNanos;
  private final long waitingNanos;

  QueueStats(QueueState<?> queue) {
    // The settled position is read last, so that a moving queue never seems deeper than it was.
    long submitted = queue.submitted();
    long tail = queue.acceptedTail();
    long settled = Math.min(tail, queue.progress.settled.get());
    name = queue.name;
    hardwareQueue = queue.placement.hardwareQueue();
    accepted = tail - queue.firstPosition;
    depth = tail - settled;
    inFlight = Math.max(0, submitted - settled);
    finished = settled - queue.firstPosition;
    failed = queue.meter.failed.get();
    skipped = queue.progress.skipped();
    inDoubt = queue.progress.inDoubt();
    fullNanos = queue.meter.full.nanos();
    waitingNanos = queue.meter.waiting.nanos();
  }

  /** {@return the queue's name} */
  public String name() {
    return name;
  }

  /** {@return the index of its hardware queue, or -1 if it runs on any} */
  public int hardwareQueue() {
    return hardwareQueue;
  }

  /** {@return the entries that have not finished} */
  public long depth() {
    return depth;
  }

  /** {@return those of them that have gone to the device} */
  public long inFlight() {
    return inFlight;
  }

  /** {@return the entries ever added} */
  public long accepted() {
    return accepted;
  }

  /** {@return the entries that are over, whatever their outcome} */
  public long finished() {
    return finished;
  }

  /**
   * {@return its own commands, signals and callbacks that have failed, also those that a handler
   * took, and the failed tasks of its {@code ExecutorService} view}
   */
  public long failed() {
    return failed;
  }

  /** {@return the commands that have been passed over for a failure, a cancel or an abort} */
  public long skipped() {
    return skipped;
  }

  /**
   * {@return the commands that the device already had when an earlier one failed, or still had when
   * it was closed} They may or may not have run.
   */
  public long inDoubt() {
    return inDoubt;
  }

  /**
   * {@return how long producers have been blocked because it was full, summed, with those that
   * still are}
   */
  public Duration timeFull() {
    return Duration.ofNanos(fullNanos);
  }

  /**
   * {@return how long threads have been blocked on it and its events, summed, with those that still
   * are}
   */
  public Duration timeWaiting() {
    return Duration.ofNanos(waitingNanos);
  }

  @Override
  public String toString() {
    return ("QueueStats[%s: depth %d, in flight %d, accepted %d, finished %d, failed %d, skipped %d,"
            + " in doubt %d, full for %s, awaited for %s]")
        .formatted(
            Text.quote(name),
            depth,
            inFlight,
            accepted,
            finished,
            failed,
            skipped,
            inDoubt,
            timeFull(),
            timeWaiting());
  }
}
