package dev.fenceline.executor.dispatch;

import dev.fenceline.device.Signal;
import dev.fenceline.executor.state.Epoch;
import dev.fenceline.executor.state.EpochLink;
import dev.fenceline.executor.state.Point;
import dev.fenceline.executor.state.QueueState;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one queue's slots into ranges, and sends each to the device or passes over it. For the
 * token's holder only.
 *
 * <p>It works towards a horizon, a tail that it has read, and reads the next only on reaching it. A
 * range also ends at each wait, each epoch and each recorded point, so that no event has to wait
 * for a command that it does not cover.
 */
final class Submitter<C> {
  private final QueueState<C> queue;
  private final Lane<C> lane;
  private final Window window;
  private final InFlight<C> inFlight;
  private final Watch watch;

  private EpochLink link;
  private long position;
  private long horizon;

  /** The claims that the horizon must respect: see {@link Claims}. */
  private long stamp;

  private long lastSequence;
  private Stop lastStop = Stop.CAUGHT_UP;

  Submitter(QueueState<C> queue, Lane<C> lane, Window window, InFlight<C> inFlight, Watch watch) {
    this.queue = queue;
    this.lane = lane;
    this.window = window;
    this.inFlight = inFlight;
    this.watch = watch;
    this.link = queue.epochs.oldest();
    this.position = queue.submission.submitted.get();
    this.horizon = position;
  }

  long position() {
    return position;
  }

  Stop lastStop() {
    return lastStop;
  }

  /** The source of the wait that holds the queue, or null, also if that source is settling now. */
  @Nullable Point heldBy() {
    boolean held = lastStop == Stop.HELD && !link.epoch.dropsWaitAt(position);
    Point source = held ? queue.waits.firstSource() : null;
    return source != null && source.queue.progress.settling.get() < source.position ? source : null;
  }

  /** Whether a turn without the device might get anywhere. Does not touch the tail's cache line. */
  boolean canAdvanceAlone() {
    return queue.waits.firstPosition() == position
        || link.at(position).epoch.hasFailed()
        || !queue.closing.isOpen();
  }

  /** Takes one turn. */
  Stop advance(Feed<C> feed, boolean maySubmit) {
    watch.stop();
    lastStop = Stop.CAUGHT_UP;
    long before = position;
    Stop stop = advanceToHorizon(feed, maySubmit);
    if (stop == Stop.CAUGHT_UP && readHorizon()) {
      stop = advanceToHorizon(feed, maySubmit);
    }
    lastStop = stop;
    if (position != before) {
      lane.port.flush();
      queue.submission.submitted.advanceTo(position);
    }
    return stop;
  }

  private boolean readHorizon() {
    horizon = queue.acceptedTail();
    if (horizon == position) {
      return false;
    }
    queue.submission.setHorizon(horizon);
    stamp = lane.dispatcher.claims.takeIn(); // Only after the tail: G4 rests on this order.
    return true;
  }

  private Stop advanceToHorizon(Feed<C> feed, boolean maySubmit) {
    while (position < horizon) {
      link = link.at(position);
      Stop stop =
          queue.waits.firstPosition() == position
              ? meetWait(feed, maySubmit)
              : sendCommands(feed, maySubmit);
      if (stop != null) {
        return stop;
      }
    }
    return Stop.CAUGHT_UP;
  }

  private @Nullable Stop sendCommands(Feed<C> feed, boolean maySubmit) {
    long limit = Math.min(horizon, Math.min(queue.waits.firstPosition(), link.end()));
    if (link.epoch.skips(position)) {
      long end = endOfRange(limit);
      queue.discard(position, end);
      passOver(end);
      return null;
    }
    if (!maySubmit) {
      return Stop.NEEDS_DEVICE;
    }
    long now = lane.context.clock().getAsLong();
    int credits = window.nextBatchSize(now);
    if (credits == 0) {
      return Stop.NO_CREDIT;
    }
    limit = Math.min(limit, lane.dispatcher.claims.allowance(feed, stamp));
    if (limit <= position) {
      return Stop.BEHIND_CLAIM;
    }
    long end = endOfRange(Math.min(limit, position + credits));
    Range<C> range = lane.dispatcher.returns.obtain();
    range.setCommands(feed, link.epoch, position, end, window.grantSize(), now);
    return offer(range) ? null : Stop.DEVICE_FULL;
  }

  private @Nullable Stop meetWait(Feed<C> feed, boolean maySubmit) {
    Point source = queue.waits.firstSource();
    Epoch epoch = link.epoch;
    if (epoch.tryPassWait(source, position)) {
      queue.waits.removeFirst();
      passOver(position + 1);
      return null;
    }
    // Even a skipped wait holds: a later event covers its source, which may still be running.
    WaitRoute route =
        epoch.skips(position)
            ? WaitRoute.SOFTWARE
            : WaitRoute.choose(queue.placement, source, lane.context.traits(), isCommandNext());
    if (route != WaitRoute.SOFTWARE && source.queue.submission.submitted.get() < source.position) {
      watch.start(source.queue.submission.submitted, source.position);
      return Stop.HELD;
    }
    Signal signal = route == WaitRoute.DEVICE ? WaitRoute.signalOf(source) : null;
    boolean held = (route != WaitRoute.IN_ORDER && signal == null) || source.failure() != null;
    if (!held && maySubmit && offerWait(feed, source, signal)) {
      return null;
    }
    // A wait that is due to go to the device is watched too: that device may be stuck.
    watch.start(source.queue.progress.settled, source.position);
    if (held) {
      return Stop.HELD;
    }
    return maySubmit ? Stop.DEVICE_FULL : Stop.NEEDS_DEVICE;
  }

  private boolean offerWait(Feed<C> feed, Point source, @Nullable Signal signal) {
    Range<C> range = lane.dispatcher.returns.obtain();
    range.setWait(feed, link.epoch, position, source, signal);
    if (!offer(range)) {
      return false;
    }
    queue.waits.removeFirst();
    return true;
  }

  /** Whether every event that covers the first wait also covers a command right behind it. */
  private boolean isCommandNext() {
    return position + 1 < horizon
        && queue.waits.secondPosition() != position + 1
        && queue.marks.firstMarked(position, position + 1) != position;
  }

  private long endOfRange(long limit) {
    return Math.min(limit, queue.marks.firstMarked(position, limit) + 1);
  }

  private boolean offer(Range<C> range) {
    range.setSequence(lane.port.nextSequence());
    if (!lane.port.offer(range)) {
      lane.dispatcher.returns.recycle(range);
      return false;
    }
    lastSequence = range.sequence();
    window.spend(range.size());
    moveTo(range.end());
    inFlight.add(range);
    return true;
  }

  private void passOver(long end) {
    moveTo(end);
    inFlight.settleInTurn(end);
  }

  private void moveTo(long end) {
    queue.marks.erase(end - 1);
    if (lane.context.signalsWanted().getAsBoolean()) {
      queue.submission.noteSequence(end, lastSequence);
    }
    position = end;
  }
}
