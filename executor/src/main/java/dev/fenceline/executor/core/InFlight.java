package dev.fenceline.executor.core;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.QueueSettings.Mode;
import java.util.ArrayDeque;

/**
 * One queue's batches that have gone to the device. They are retired in order, however they
 * complete, and that is what settles the queue. For the token's holder only.
 *
 * <p>On a timed device one output may be due long after thousands that follow it. So a batch gives
 * back its slots once it is consumed, and one that has completed is merged into the batch before.
 */
final class InFlight<C> {
  private static final int FIRST_MERGE_AT = 64;

  private final DriverQueue<C> owner;
  private final QueueState<C> queue;
  private final DriverFeeder<C> feeder;
  private final Watch watch;
  private final ArrayDeque<DriverBatch<C>> batches = new ArrayDeque<>(2);
  private final boolean timed;
  private int mergeAt = FIRST_MERGE_AT;

  InFlight(DriverQueue<C> owner, DriverFeeder<C> feeder) {
    this.owner = owner;
    this.queue = owner.state;
    this.feeder = feeder;
    this.watch = new Watch(owner.control::alert);
    this.timed = queue.settings.is(Mode.TIMED);
  }

  void add(DriverBatch<C> batch) {
    if (timed && batches.size() >= mergeAt) {
      mergeCompleted();
    }
    batches.addLast(batch);
    if (batch.source() != null && batches.size() == 1) {
      retire(); // Starts watching the wait's source.
    }
  }

  int size() {
    return batches.size();
  }

  /** Settles slots that needed no device, as soon as all before them have settled. */
  void settleInTurn(long end) {
    DriverBatch<C> last = batches.peekLast();
    if (last == null) {
      owner.settle(end);
    } else {
      last.settlesTo = end;
      if (last.vacated) {
        queue.progress.consume(end);
      }
    }
  }

  /** Also for a batch that has completed. A timed device consumes a queue's batches in order. */
  void onConsumed(DriverBatch<C> batch) {
    if (timed) {
      vacate(batch, batch.takenEnd());
      queue.progress.consume(batch.settlesTo);
    }
  }

  void onCompleted(DriverBatch<C> batch) {
    batch.returned = true;
    if (batch.retired) {
      feeder.returns.recycle(batch);
    } else {
      retire();
    }
  }

  /** Retires the leading batches that are over, which some are before the device returns them. */
  void retire() {
    watch.stop();
    for (DriverBatch<C> batch = batches.peek();
        batch != null && conclude(batch);
        batch = batches.peek()) {
      batches.removeFirst();
      batch.retired = true;
      owner.settle(batch.settlesTo);
      if (batch.returned) {
        feeder.returns.recycle(batch);
      }
    }
  }

  /** The list must double before the next merge, so a batch costs constant time. */
  private void mergeCompleted() {
    DriverBatch<C> kept = null;
    for (int left = batches.size(); left > 0; left--) {
      DriverBatch<C> batch = batches.removeFirst();
      if (kept != null && batch.returned && conclude(batch)) {
        if (batch.epoch() == kept.epoch() && !batch.epoch().skips(batch.end - 1)) {
          kept.takenBehind += batch.taken() + batch.takenBehind;
        }
        kept.settlesTo = batch.settlesTo;
        feeder.returns.recycle(batch);
      } else {
        batches.addLast(batch);
        kept = batch;
      }
    }
    mergeAt = Math.max(FIRST_MERGE_AT, 2 * batches.size());
  }

  /** If the batch is over, records its outcome and returns true. */
  private boolean conclude(DriverBatch<C> batch) {
    if (batch.isTimestamp()) {
      return batch.returned
          || feeder.device.isDeviceClosed()
          || batch.epoch().withholds(batch.start);
    }
    QueuePoint source = batch.source();
    return source == null ? concludeCommands(batch) : concludeWait(batch, new Wait(source));
  }

  private boolean concludeCommands(DriverBatch<C> batch) {
    Epoch epoch = batch.epoch();
    long takenEnd = batch.start;
    if (batch.returned) {
      takenEnd = batch.takenEnd();
      batch.countInDoubt(batch.takenBehind);
    } else if (feeder.device.isDeviceClosed()) {
      takenEnd = batch.takenEnd();
      queue.progress.countInDoubt(batch.taken());
    } else if (!epoch.withholds(batch.start)) {
      return false;
    }
    vacate(batch, takenEnd);
    return true;
  }

  private void vacate(DriverBatch<C> batch, long takenEnd) {
    if (!batch.vacated && takenEnd < batch.end) {
      queue.discard(takenEnd, batch.end);
    }
    batch.vacated = true;
  }

  private boolean concludeWait(DriverBatch<C> batch, Wait wait) {
    if (!wait.tryPass(queue.epochs, batch.epoch(), batch.start)) {
      queue.deviceWait = new Placed(batch.start, wait);
      // The device may be stuck on another queue's command, so its return cannot be relied on.
      WaitWatch.start(watch, queue, wait, batch.epoch(), batch.start);
      return false;
    }
    queue.deviceWait = null;
    if (queue.meter.track != null) {
      queue.meter.track.passed(batch.start);
    }
    queue.faults.adopt(batch.epoch(), batch.start);

    return true;
  }
}
