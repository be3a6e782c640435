package dev.fenceline.executor;

import dev.fenceline.executor.lifecycle.Sums;
import java.time.Duration;

/**
 * What all of an executor's queues have done, closed and dropped ones included. Immutable. Entries
 * are counted as in {@link QueueStats}, and exactly at rest. No total is ever lower than in an
 * earlier snapshot; {@link #depth} and {@link #queues} are gauges, and can fall.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Totals {
  private final Sums sums;

  Totals(Sums sums) {
    this.sums = sums;
  }

  /** {@return the entries ever added} */
  public long accepted() {
    return sums.accepted();
  }

  /** {@return the entries that are over, whatever their outcome} */
  public long finished() {
    return sums.finished();
  }

  /**
   * {@return the commands, signals and callbacks that have failed, and the failed tasks of each
   * {@link SoftwareQueue#asExecutorService} view}
   */
  public long failed() {
    return sums.failed();
  }

  /** {@return the commands that have been passed over for a failure, a cancel or an abort} */
  public long skipped() {
    return sums.skipped();
  }

  /** {@return the commands that may or may not have run} See {@link QueueStats#inDoubt}. */
  public long inDoubt() {
    return sums.inDoubt();
  }

  /** {@return how long producers have been blocked on full queues, with those that still are} */
  public Duration timeFull() {
    return Duration.ofNanos(sums.fullNanos());
  }

  /** {@return the entries that have not finished} */
  public long depth() {
    return accepted() - finished();
  }

  /** {@return how many queues are open or still have work} */
  public int queues() {
    return sums.queues();
  }

  @Override
  public String toString() {
    return ("Totals[%d queues, depth %d, accepted %d, finished %d, failed %d, skipped %d,"
            + " in doubt %d, full for %s]")
        .formatted(
            queues(), depth(), accepted(), finished(), failed(), skipped(), inDoubt(), timeFull());
  }
}
