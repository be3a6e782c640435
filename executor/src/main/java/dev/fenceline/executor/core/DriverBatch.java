package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Signal;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.PaddedLong;
import org.jspecify.annotations.Nullable;

/**
 * A range for a device that takes work ahead. It may also be a wait that the device carries out. It
 * is reused once it has been both returned by the device and retired by its queue.
 */
final class DriverBatch<C> extends Range<C> {
  private static final PaddedLong NEVER_URGENT = new PaddedLong(0);

  private final DriverFeeder<C> feeder;
  private final Notice<C> consumedNotice = new Notice<>(this, false);
  private final Notice<C> completedNotice = new Notice<>(this, true);

  // Written by the token's holder before the offer.
  private @Nullable DriverQueue<C> owner;
  private @Nullable QueuePoint source;
  private @Nullable Signal signal;

  /** Written by the device. */
  private boolean consumed;

  // The token's holder's own.
  long offeredAt;
  long settlesTo;
  int credits;
  boolean returned;
  boolean retired;

  /** Whether its slots have been given back, after which they may hold other commands. */
  boolean vacated;

  /** Commands of batches merged into this one, which an earlier failure would leave in doubt. */
  long takenBehind;

  DriverBatch(DriverFeeder<C> feeder) {
    super(NEVER_URGENT, feeder.pendingBatches);
    this.feeder = feeder;
  }

  /** A timestamp takes a credit as a command does, so that timestamps cannot flood the device. */
  void setCommands(
      DriverQueue<C> queue, long end, @Nullable TimestampSlot stamp, int grantSize, long now) {
    set(queue, end, stamp);
    this.credits = (int) (end - start);
    this.grantSize = grantSize;
    this.offeredAt = now;
  }

  void setWait(DriverQueue<C> queue, QueuePoint source, @Nullable Signal signal) {
    this.source = source;
    this.signal = signal;
    set(queue, queue.position + 1, null);
  }

  @Override
  void clear() {
    super.clear();
    owner = null;
    source = null;
    signal = null;
  }

  @Override
  public @Nullable Signal awaited() {
    return source == null || source.isSettled() || epoch().dropsWaitAt(start) ? null : signal;
  }

  @Override
  public void consumed() {
    requireOpen();
    if (!consumed) {
      requireEmptied("consumed");
      consumed = true;
      feeder.takeBack(consumedNotice);
    }
  }

  @Override
  boolean tryPause() {
    return false;
  }

  @Override
  void beforeCompletion() {
    if (source != null && !epoch().skips(start)) {
      epoch().inherit(source.failureOnceRun(), start); // Before the device takes a dependant.
    } else {
      requireEmptied("completed");
    }
  }

  @Override
  void giveBack() {
    feeder.takeBack(completedNotice);
  }

  /** The credits that this batch still holds, which it then no longer does. */
  int takeCredits() {
    int held = credits;
    credits = 0;
    return held;
  }

  DriverQueue<C> owner() {
    return requireNonNull(owner);
  }

  /** What this batch waits for, or null if it is no wait. */
  @Nullable QueuePoint source() {
    return source;
  }

  private void set(DriverQueue<C> queue, long end, @Nullable TimestampSlot stamp) {
    fill(queue.state, queue.link.epoch, queue.position, end, stamp, source);
    owner = queue;
    settlesTo = end;
    credits = 0;
    consumed = false;
    returned = false;
    retired = false;
    vacated = false;
    takenBehind = 0;
  }

  /** The device's word that it has consumed or completed a batch. */
  static final class Notice<C> extends Link {
    final DriverBatch<C> batch;
    final boolean completed;

    private Notice(DriverBatch<C> batch, boolean completed) {
      this.batch = batch;
      this.completed = completed;
    }
  }
}
