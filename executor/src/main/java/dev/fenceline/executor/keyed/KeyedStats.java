package dev.fenceline.executor.keyed;

import dev.fenceline.queues.Text;

/**
 * A keyed executor's gauges and totals, all of one moment. Immutable. Unless stated, they count
 * tasks and waits alike.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class KeyedStats {
  private final String name;
  private final long accepted;
  private final long failed;
  private final long skipped;
  private final int pending;
  private final int busyKeys;
  private final int waitingKeys;
  private final int stoppedKeys;

  KeyedStats(String name, KeyTable table) {
    this.name = name;
    accepted = table.accepted;
    failed = table.failed;
    skipped = table.skipped;
    pending = table.room.pending();
    busyKeys = table.busyKeys;
    waitingKeys = table.heldKeys;
    stoppedKeys = table.stoppedKeys().size();
  }

  /** {@return the keyed executor's name} */
  public String name() {
    return name;
  }

  /** {@return how many were ever added} */
  public long accepted() {
    return accepted;
  }

  /** {@return how many are over, whatever their outcome} */
  public long finished() {
    return accepted - pending;
  }

  /** {@return the tasks that have thrown} */
  public long failed() {
    return failed;
  }

  /** {@return the tasks that never ran, for a cancel, a failure or an abort} */
  public long skipped() {
    return skipped;
  }

  /** {@return how many are not over, the running ones included} */
  public int pending() {
    return pending;
  }

  /** {@return the keys that have any of those} */
  public int busyKeys() {
    return busyKeys;
  }

  /** {@return the keys that are held by a wait} */
  public int waitingKeys() {
    return waitingKeys;
  }

  /** {@return the keys that are stopped until a reset} */
  public int stoppedKeys() {
    return stoppedKeys;
  }

  @Override
  public String toString() {
    return "KeyedStats[%s: pending %d, accepted %d, failed %d, skipped %d; keys: busy %d, waiting %d, stopped %d]"
        .formatted(
            Text.quote(name),
            pending,
            accepted,
            failed,
            skipped,
            busyKeys,
            waitingKeys,
            stoppedKeys);
  }
}
