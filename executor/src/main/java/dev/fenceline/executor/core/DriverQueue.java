package dev.fenceline.executor.core;

import dev.fenceline.device.Signal;
import dev.fenceline.queues.SlotRing;
import dev.fenceline.queues.Waiters;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * A queue on a device that takes work ahead. It offers batches as far as its {@link Window} allows,
 * and may leave a wait to the device. For the token's holder only, unless stated.
 */
final class DriverQueue<C> extends ScheduledQueue<C> {
  // Each is made at its first use, so that an unused queue does not pay for it.
  private @Nullable Window window;
  private @Nullable InFlight<C> inFlight;

  private final DriverFeeder<C> feeder;

  /**
   * Raised by the token's holder after the device has been flushed, so that another hardware queue
   * may wait for it. The store pairs with the load of a waiter that has just registered.
   */
  private volatile long submitted;

  private final Waiters awaitingSubmission = new Waiters(this::submitted);

  /**
   * For the last slot of each range, the batch whose completion implies it, or zero if that is not
   * known. The token's holder writes an entry before it raises {@link #submitted} that far.
   */
  private volatile @Nullable AtomicLongArray sequences;

  private long lastSequence;

  DriverQueue(QueueControl<C> control, DriverFeeder<C> feeder) {
    super(control, feeder);
    this.feeder = feeder;
    this.submitted = position;
  }

  Window window() {
    if (window == null) {
      window = new Window(state.settings);
    }
    return window;
  }

  InFlight<C> inFlight() {
    if (inFlight == null) {
      inFlight = new InFlight<>(this, feeder);
    }
    return inFlight;
  }

  @Override
  long submitted() {
    return submitted;
  }

  @Override
  boolean settlesInsideRanges() {
    return false;
  }

  @Override
  void reviewWaiters() {
    awaitingSubmission.review();
  }

  /** Whether a turn without the device might get anywhere. Does not touch the tail's cache line. */
  boolean canAdvanceAlone() {
    return state.directives.firstPosition() == position
        || link.at(position).epoch.hasFailed()
        || !state.closing.isOpen();
  }

  @Override
  StopReason takeTurn(boolean maySubmit) {
    long before = position;
    StopReason stop = advance(maySubmit);
    setLastStop(stop);
    if (position != before) {
      feeder.port.flush();
      submitted = position;
      awaitingSubmission.release(position);
    }
    if (stop == StopReason.HELD) {
      reportSkippedSteps();
    } else if (stop == StopReason.CAUGHT_UP && state.isFinished()) {
      sequences = null; // The queue's events would keep it.
    }
    return stop;
  }

  @Override
  void retire() {
    inFlight().retire();
  }

  @Override
  @Nullable StopReason send(long limit, @Nullable TimestampSlot timestamp) {
    long now = feeder.context.clock().getAsLong();
    int credits = window().nextBatchSize(now, feeder.feedsADriverFromOneQueue());
    if (credits == 0) {
      return StopReason.NO_CREDIT;
    }
    long allowed = Math.min(limit, scheduler.claims.allowance(this, claimCount));
    if (allowed <= position) {
      return StopReason.BEHIND_CLAIM;
    }
    if (!scheduler.quota.admits(this)) {
      return StopReason.OUTRANKED;
    }
    long end = endOfRange(Math.min(allowed, position + Math.min(credits, largestRange())));
    DriverBatch<C> batch = feeder.returns.obtain();
    batch.setCommands(this, end, timestamp, window().grantSize(), now);
    if (!offer(batch)) {
      return StopReason.DEVICE_FULL;
    }
    scheduler.quota.onBatch(high);
    return null;
  }

  @Override
  @Nullable StopReason routeWait(Wait wait, QueuePoint source, boolean maySubmit) {
    WaitRoute route = WaitRoute.choose(state, source, feeder.context.traits(), isCommandNext());
    if (route == WaitRoute.SOFTWARE) {
      return holdAt(wait);
    }
    DriverQueue<?> other = (DriverQueue<?>) source.queue.ring.scheduled(); // It is on this device.
    if (other.submitted() < source.position) {
      // The action also runs if the source fails early, since it may then never be submitted.
      watch().start(alert -> other.awaitingSubmission.add(source.position, source, alert));
      return StopReason.HELD;
    }
    Signal signal = route == WaitRoute.DEVICE ? other.signalOf(source) : null;
    if ((route == WaitRoute.DEVICE && signal == null) || source.failure() != null) {
      return holdAt(wait);
    }
    if (maySubmit && offerWait(source, signal)) {
      return null;
    }
    // A wait that is due to go to the device is watched too: that device may be stuck.
    holdAt(wait);
    return maySubmit ? StopReason.DEVICE_FULL : StopReason.NEEDS_DEVICE;
  }

  @Override
  void passOver(long end) {
    moveTo(end);
    inFlight().settleInTurn(end);
  }

  @Override
  void moveTo(long end) {
    super.moveTo(end);
    if (feeder.signals.wanted().getAsBoolean()) {
      AtomicLongArray table = sequences;
      if (table == null) {
        table = new AtomicLongArray(SlotRing.powerOfTwoAtLeast(state.capacity));
        sequences = table;
      }
      table.setRelease(indexOf(end, table), lastSequence);
    }
  }

  /**
   * Any thread: the batch that ends a submitted point, or null if that is not known. Its entry is
   * reused a lap on, so it counts only if the point is still unsettled afterwards.
   */
  private @Nullable Signal signalOf(QueuePoint point) {
    AtomicLongArray table = sequences;
    long sequence = table == null ? 0 : table.get(indexOf(point.position, table));
    return sequence == 0 || point.isSettled()
        ? null
        : new Signal(state.placement.hardwareQueue(), sequence);
  }

  private static int indexOf(long point, AtomicLongArray table) {
    return (int) point & (table.length() - 1);
  }

  /** Whether every event that covers the first wait also covers a command right behind it. */
  private boolean isCommandNext() {
    return position + 1 < horizon
        && state.directives.secondPosition() != position + 1
        && state.marks.firstMarked(position, position + 1) != position;
  }

  private boolean offerWait(QueuePoint source, @Nullable Signal signal) {
    DriverBatch<C> batch = feeder.returns.obtain();
    batch.setWait(this, source, signal);
    if (!offer(batch)) {
      return false;
    }
    state.directives.removeFirst();
    return true;
  }

  private boolean offer(DriverBatch<C> batch) {
    batch.sequence = feeder.port.nextSequence();
    if (!feeder.port.offer(batch)) {
      feeder.returns.recycle(batch);
      return false;
    }
    batch.onDispatched();
    lastSequence = batch.sequence;
    window().spend(batch.credits);
    moveTo(batch.end);
    inFlight().add(batch);
    return true;
  }
}
