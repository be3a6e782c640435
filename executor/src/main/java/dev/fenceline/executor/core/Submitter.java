package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.core.QueueSettings.Mode;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one queue's slots into ranges, and sends each to the device or passes over it. For the
 * token's holder only.
 *
 * <p>It works towards a horizon, a tail that it has read, and reads the next only on reaching it. A
 * range also ends at each directive, each epoch and each recorded point, so that no event has to
 * wait for a command that it does not cover.
 */
final class Submitter<C> {
  private final QueueState<C> queue;
  private final HardwareQueueScheduler<C> scheduler;
  private final boolean isSliced;
  private final Window window;
  private final InFlight<C> inFlight;
  private final Watch watch;
  private final Deferral deferral = new Deferral();

  private EpochLink link;
  private long position;
  private long horizon;

  /** The claims that the horizon must respect: see {@link Claims}. */
  private long stamp;

  /** The same for its unfinished slice, whose tail may be an earlier one. */
  private long stampOfSlice;

  /** How often it has offered a paused slice again. */
  private long resumptions;

  private long lastSequence;

  /** The last directive that the trace has been told of. */
  private long lastMet = -1;

  private Stop lastStop = Stop.CAUGHT_UP;

  Submitter(ScheduledQueue<C> scheduled, Window window, InFlight<C> inFlight, Watch watch) {
    this.queue = scheduled.queue;
    this.scheduler = scheduled.scheduler;
    this.isSliced = scheduled.isSliced();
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

  /** Rises whenever a turn gets anywhere. */
  long progress() {
    return position + resumptions;
  }

  /** The slots before this can no longer be overtaken. A slice can be until it has run. */
  long committed() {
    Range<C> slice = unfinishedSlice();
    return slice == null ? position : slice.start();
  }

  /** How many slots it knows of that have yet to go to the device. */
  long backlog() {
    return horizon - (hasPausedSlice() ? committed() : position);
  }

  boolean hasPausedSlice() {
    Range<C> slice = unfinishedSlice();
    return slice != null && slice != scheduler.dispatcher.slicer.running();
  }

  /** The claims that its next batch must respect. */
  long stamp() {
    return unfinishedSlice() == null ? stamp : stampOfSlice;
  }

  Stop lastStop() {
    return lastStop;
  }

  /** What holds the queue at a wait or a callback, or null, also if that is settling now. */
  @Nullable Leaf heldBy() {
    if (lastStop != Stop.HELD || unfinishedSlice() != null) {
      return null;
    }
    Leaf obstacle =
        queue.directives.first().obstacle(link.epoch, position, leaf -> !leaf.isSettling());
    if (obstacle != null || !queue.settings.is(Mode.TIMED)) {
      return obstacle;
    }
    // A signal waits for the queue's earlier outputs, and those may be due at any time.
    QueuePoint earlier = new QueuePoint(queue, position, null, null);
    return queue.directives.first() instanceof HostStep && !earlier.isSettling() ? earlier : null;
  }

  /** Whether a turn without the device might get anywhere. Does not touch the tail's cache line. */
  boolean canAdvanceAlone() {
    return queue.directives.firstPosition() == position
        || link.at(position).epoch.hasFailed()
        || !queue.closing.isOpen();
  }

  /** Takes one turn. */
  Stop advance(ScheduledQueue<C> scheduled, boolean maySubmit) {
    watch.stop();
    lastStop = Stop.CAUGHT_UP;
    long before = progress();
    long sequenceBefore = lastSequence;
    Stop ofSlice = hasPausedSlice() ? resumeSlice(scheduled, maySubmit) : null;
    Stop stop = advanceToHorizon(scheduled, maySubmit);
    boolean hasOffered = lastSequence != sequenceBefore;
    if (stop == Stop.CAUGHT_UP && !(hasOffered && mayReadTailLater()) && readHorizon()) {
      stop = advanceToHorizon(scheduled, maySubmit);
    }
    lastStop = ofSlice != null ? ofSlice : stop;
    if (progress() != before) {
      scheduler.port.flush();
      queue.submission.submitted.advanceTo(position);
    }
    if (stop == Stop.HELD) {
      queue.directives.reportSkipped(link, queue.fetchTail());
    }
    return lastStop;
  }

  private @Nullable Range<C> unfinishedSlice() {
    return isSliced ? inFlight.first() : null;
  }

  private @Nullable Stop resumeSlice(ScheduledQueue<C> scheduled, boolean maySubmit) {
    if (!maySubmit) {
      return Stop.NEEDS_DEVICE;
    }
    if (scheduler.dispatcher.slicer.running() != null) {
      return Stop.DEVICE_FULL;
    }
    Range<C> slice = requireNonNull(unfinishedSlice());
    if (scheduler.dispatcher.claims.allowance(scheduled, stampOfSlice) <= slice.start()) {
      return Stop.BEHIND_CLAIM;
    }
    if (!scheduler.dispatcher.quota.admits(scheduled)) {
      return Stop.OUTRANKED;
    }
    slice.resume(window.grantSize(), scheduler.context.clock().getAsLong());
    if (!handToDevice(slice)) {
      return Stop.DEVICE_FULL;
    }
    resumptions++;
    scheduler.dispatcher.quota.onBatch(scheduled);
    return null;
  }

  /**
   * Whether the next read of the tail can wait until the offered slice has run. Reading it at once
   * would always find a few more commands, so the device would never linger. It cannot wait if the
   * queue has a directive pending, has failed or is closed.
   */
  private boolean mayReadTailLater() {
    return isSliced && !queue.hasDirectiveFrom(position) && !queue.isDisturbed();
  }

  private boolean readHorizon() {
    horizon = queue.fetchTail();
    if (horizon == position) {
      return false;
    }
    queue.submission.setHorizon(horizon);
    stamp = scheduler.dispatcher.claims.takeIn(); // Only after the tail: G4 rests on this order.
    return true;
  }

  private Stop advanceToHorizon(ScheduledQueue<C> scheduled, boolean maySubmit) {
    while (position < horizon) {
      link = link.at(position);
      Stop stop =
          queue.directives.firstPosition() == position
              ? meetDirective(scheduled, maySubmit)
              : sendCommands(scheduled, maySubmit);
      if (stop != null) {
        return stop;
      }
    }
    return Stop.CAUGHT_UP;
  }

  private @Nullable Stop sendCommands(ScheduledQueue<C> scheduled, boolean maySubmit) {
    long limit = Math.min(horizon, Math.min(queue.directives.firstPosition(), link.end()));
    if (link.epoch.skips(position)) {
      long end = endOfRange(limit);
      queue.discard(position, end);
      passOver(end);
      return null;
    }
    return send(scheduled, limit, null, maySubmit);
  }

  /** Offers the commands up to a limit, or else a timestamp. */
  private @Nullable Stop send(
      ScheduledQueue<C> scheduled, long limit, @Nullable Stamp timestamp, boolean maySubmit) {
    if (!maySubmit) {
      return Stop.NEEDS_DEVICE;
    }
    if (unfinishedSlice() != null) {
      return Stop.NO_CREDIT;
    }
    if (scheduler.dispatcher.slicer.running() != null) {
      return Stop.DEVICE_FULL;
    }
    long now = scheduler.context.clock().getAsLong();
    int credits = window.nextBatchSize(now, scheduler.feedsADriverFromOneQueue());
    if (credits == 0) {
      return Stop.NO_CREDIT;
    }
    limit = Math.min(limit, scheduler.dispatcher.claims.allowance(scheduled, stamp));
    if (limit <= position) {
      return Stop.BEHIND_CLAIM;
    }
    if (!scheduler.dispatcher.quota.admits(scheduled)) {
      return Stop.OUTRANKED;
    }
    int size =
        scheduler.pendingBatches == null
            ? credits
            : Math.min(credits, scheduler.pendingBatches.largestBatch());
    long end = endOfRange(Math.min(limit, position + size));
    Range<C> range = scheduler.dispatcher.returns.obtain();
    if (timestamp == null) {
      range.setCommands(scheduled, link.epoch, position, end, window.grantSize(), now);
    } else {
      range.setStamp(scheduled, link.epoch, position, timestamp);
    }
    if (!offer(range)) {
      return Stop.DEVICE_FULL;
    }
    scheduler.dispatcher.quota.onBatch(scheduled);
    return null;
  }

  private @Nullable Stop meetDirective(ScheduledQueue<C> scheduled, boolean maySubmit) {
    Directive directive = queue.directives.first();
    if (directive instanceof Stamp timestamp) {
      return meetStamp(timestamp, scheduled, maySubmit);
    }
    if (queue.meter.track != null && lastMet != position) {
      lastMet = position;
      queue.meter.track.met(position, directive.note());
    }
    return directive instanceof Wait wait
        ? meetWait(wait, scheduled, maySubmit)
        : meetStep((HostStep) directive);
  }

  /**
   * A device that is not in order cannot tell when a queue's earlier work has ended, so the host
   * does.
   */
  private @Nullable Stop meetStamp(
      Stamp timestamp, ScheduledQueue<C> scheduled, boolean maySubmit) {
    if (link.epoch.skips(position)) {
      passDirective();
      return null;
    }
    if (scheduler.context.traits().contains(Trait.IN_ORDER)) {
      Stop stop = send(scheduled, position + 1, timestamp, maySubmit);
      if (stop == null) {
        queue.directives.removeFirst();
      }
      return stop;
    }
    HostStamp.schedule(timestamp, queue, position, scheduler.context);
    queue.directives.removeFirst();
    passOver(position + 1);
    return null;
  }

  /** A step that is not due yet is looked at again as the ranges before it come back. */
  private @Nullable Stop meetStep(HostStep step) {
    Leaf end = step.obstacle(link.epoch, position, leaf -> true);
    if (step.tryPass(link.epoch, position, queue.progress.settled.get() == position)) {
      passDirective();
      return null;
    }
    if (end != null) {
      watch.start(end::whenSettled);
    }
    return Stop.HELD;
  }

  private @Nullable Stop meetWait(Wait wait, ScheduledQueue<C> scheduled, boolean maySubmit) {
    Epoch epoch = link.epoch;
    if (wait.tryPass(queue.epochs, epoch, position)) {
      queue.faults.adopt(epoch, position);
      passDirective();
      return null;
    }
    Stop stop = Stop.HELD;
    if (wait.source() instanceof QueuePoint source
        && !epoch.skips(position)
        && !source.isComplete()) {
      if (scheduled.mayDeferWaits()
          && !queue.directives.hasStepAfter(position)
          && deferral.defers(position, maySubmit)) {
        return Stop.DEFERRED;
      }
      WaitRoute route =
          WaitRoute.choose(queue, source, scheduler.context.traits(), isCommandNext());
      if (route != WaitRoute.SOFTWARE && !source.isSubmitted()) {
        watch.start(source::whenSubmitted);
        return Stop.HELD;
      }
      Signal signal = route == WaitRoute.DEVICE ? WaitRoute.signalOf(source) : null;
      if ((route == WaitRoute.IN_ORDER || signal != null) && source.failure() == null) {
        if (maySubmit && offerWait(scheduled, source, signal)) {
          return null;
        }
        stop = maySubmit ? Stop.DEVICE_FULL : Stop.NEEDS_DEVICE;
      }
    }
    // A wait that is due to go to the device is watched too: that device may be stuck.
    WaitWatch.start(watch, queue, wait, epoch, position);
    return stop;
  }

  private void passDirective() {
    if (queue.meter.track != null) {
      queue.meter.track.passed(position);
    }
    queue.directives.removeFirst();
    passOver(position + 1);
  }

  private boolean offerWait(
      ScheduledQueue<C> scheduled, QueuePoint source, @Nullable Signal signal) {
    Range<C> range = scheduler.dispatcher.returns.obtain();
    range.setWait(scheduled, link.epoch, position, source, signal);
    if (!offer(range)) {
      return false;
    }
    queue.directives.removeFirst();
    return true;
  }

  /** Whether every event that covers the first wait also covers a command right behind it. */
  private boolean isCommandNext() {
    return position + 1 < horizon
        && queue.directives.secondPosition() != position + 1
        && queue.marks.firstMarked(position, position + 1) != position;
  }

  private long endOfRange(long limit) {
    return Math.min(limit, queue.marks.firstMarked(position, limit) + 1);
  }

  private boolean offer(Range<C> range) {
    if (!handToDevice(range)) {
      scheduler.dispatcher.returns.recycle(range);
      return false;
    }
    stampOfSlice = stamp;
    moveTo(range.end());
    inFlight.add(range);
    return true;
  }

  private boolean handToDevice(Range<C> range) {
    range.setSequence(scheduler.port.nextSequence());
    if (!scheduler.port.offer(range)) {
      return false;
    }
    if (scheduler.pendingBatches != null) {
      scheduler.pendingBatches.add(requireNonNull(range.item()));
    }
    if (isSliced) {
      scheduler.dispatcher.slicer.onOffered(range);
    }
    lastSequence = range.sequence();
    range.onDispatched();
    window.spend(range.credits());
    return true;
  }

  private void passOver(long end) {
    moveTo(end);
    inFlight.settleInTurn(end);
  }

  private void moveTo(long end) {
    queue.marks.erase(end - 1);
    if (scheduler.context.signalsWanted().getAsBoolean()) {
      queue.submission.noteSequence(end, lastSequence);
    }
    position = end;
  }
}
