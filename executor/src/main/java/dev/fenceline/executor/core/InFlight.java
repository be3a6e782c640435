package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.QueueSettings.Mode;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One queue's ranges that have gone to the device. They are retired in order, however they
 * complete, and that is what settles the queue. For the token's holder only.
 *
 * <p>On a timed device one output may be due long after thousands that follow it. So a range gives
 * back its slots once it is consumed, and one that has completed is merged into the range before.
 */
final class InFlight<C> {
  private static final int FIRST_MERGE_AT = 64;

  private final QueueState<C> queue;
  private final HardwareQueueScheduler<C> scheduler;
  private final Watch watch;
  private final ArrayDeque<Range<C>> ranges = new ArrayDeque<>(2);
  private final boolean timed;
  private int mergeAt = FIRST_MERGE_AT;

  InFlight(QueueState<C> queue, HardwareQueueScheduler<C> scheduler, Watch watch) {
    this.queue = queue;
    this.scheduler = scheduler;
    this.watch = watch;
    this.timed = queue.settings.is(Mode.TIMED);
  }

  void add(Range<C> range) {
    if (timed && ranges.size() >= mergeAt) {
      mergeCompleted();
    }
    ranges.addLast(range);
    if (range.source() != null && ranges.size() == 1) {
      retire(); // Starts watching the wait's source.
    }
  }

  int size() {
    return ranges.size();
  }

  /** Settles slots that needed no device, as soon as all before them have settled. */
  void settleInTurn(long end) {
    Range<C> last = ranges.peekLast();
    if (last == null) {
      settle(end);
    } else {
      last.settlesTo = end;
      if (last.vacated) {
        queue.progress.consume(end);
      }
    }
  }

  /** Also for a range that has completed. A timed device consumes a queue's ranges in order. */
  void onConsumed(Range<C> range) {
    if (timed) {
      vacate(range, range.start() + range.taken());
      queue.progress.consume(range.settlesTo);
    }
  }

  /** The first range that has not been retired, or null. A sliced queue has no other. */
  @Nullable Range<C> first() {
    return ranges.peekFirst();
  }

  void onCompleted(Range<C> range) {
    if (range.isPaused() && !range.retired) {
      onPaused(range);
      return;
    }
    range.returned = true;
    if (range.retired) {
      scheduler.dispatcher.returns.recycle(range);
    } else {
      retire();
    }
  }

  /** Retires the leading ranges that are over, which some are before the device returns them. */
  void retire() {
    watch.stop();
    for (Range<C> range = ranges.peek(); range != null && conclude(range); range = ranges.peek()) {
      ranges.removeFirst();
      range.retired = true;
      settle(range.settlesTo);
      if (range.returned) {
        scheduler.dispatcher.returns.recycle(range);
      }
    }
  }

  /** What is left is then like a range that the device has not begun. */
  private void onPaused(Range<C> slice) {
    countInDoubt(slice);
    slice.dropTaken();
    settle(slice.start());
    retire();
  }

  private void countInDoubt(Range<C> range) {
    Failure failure = range.epoch().failure();
    if (failure != null) {
      long firstInDoubt = Math.max(range.start(), failure.position() + 1);
      long behind = failure.position() < range.end() ? range.takenBehind : 0;
      queue.progress.countInDoubt(
          Math.max(0, range.start() + range.taken() - firstInDoubt) + behind);
    }
  }

  /** The list must double before the next merge, so a range costs constant time. */
  private void mergeCompleted() {
    Range<C> kept = null;
    for (int left = ranges.size(); left > 0; left--) {
      Range<C> range = ranges.removeFirst();
      if (kept != null && range.returned && conclude(range)) {
        if (range.epoch() == kept.epoch() && !range.epoch().skips(range.end() - 1)) {
          kept.takenBehind += range.taken() + range.takenBehind;
        }
        kept.settlesTo = range.settlesTo;
        scheduler.dispatcher.returns.recycle(range);
      } else {
        ranges.addLast(range);
        kept = range;
      }
    }
    mergeAt = Math.max(FIRST_MERGE_AT, 2 * ranges.size());
  }

  /** If the range is over, records its outcome and returns true. */
  private boolean conclude(Range<C> range) {
    if (range.isTimestamp()) {
      return range.returned
          || scheduler.device.isDeviceClosed()
          || range.epoch().withholds(range.start());
    }
    QueuePoint source = range.source();
    return source == null ? concludeCommands(range) : concludeWait(range, new Wait(source));
  }

  private boolean concludeCommands(Range<C> range) {
    Epoch epoch = range.epoch();
    long takenEnd = range.start();
    if (range.returned) {
      takenEnd += range.taken();
      countInDoubt(range);
    } else if (scheduler.device.isDeviceClosed()) {
      takenEnd += range.taken();
      queue.progress.countInDoubt(range.taken());
    } else if (!epoch.withholds(range.start())) {
      return false;
    }
    vacate(range, takenEnd);
    return true;
  }

  private void vacate(Range<C> range, long takenEnd) {
    if (!range.vacated && takenEnd < range.end()) {
      queue.discard(takenEnd, range.end());
    }
    range.vacated = true;
  }

  private boolean concludeWait(Range<C> range, Wait wait) {
    if (!wait.tryPass(queue.epochs, range.epoch(), range.start())) {
      queue.deviceWait = new Placed(range.start(), wait);
      // The device may be stuck on another queue's command, so its return cannot be relied on.
      WaitWatch.start(watch, queue, wait, range.epoch(), range.start());
      return false;
    }
    queue.deviceWait = null;
    if (queue.meter.track != null) {
      queue.meter.track.passed(range.start());
    }
    queue.faults.adopt(range.epoch(), range.start());
    if (!range.returned) {
      scheduler.wakeDeviceThread();
    }
    return true;
  }

  private void settle(long position) {
    queue.epochs.commit(position);
    queue.progress.settle(position);
  }
}
