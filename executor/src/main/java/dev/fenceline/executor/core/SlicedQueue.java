package dev.fenceline.executor.core;

import dev.fenceline.queues.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A queue on a host device. It has at most one unfinished range, its <em>slice</em>.
 *
 * <pre>
 *   running --(all have run, or the rest are skipped)--&gt; settled
 *     |   ^                                                ^
 *  (time is up)                                            |
 *     v   | (its next turn)                                |
 *    paused --(cancelled, aborted or failed)---------------+
 * </pre>
 *
 * <p>A paused slice has settled what it ran, and the queue keeps the rest, so no position ever
 * moves back. Meanwhile the queue still passes over the waits and skipped slots behind its slice.
 * Those settle with it. For the token's holder only, unless stated.
 */
final class SlicedQueue<C> extends ScheduledQueue<C> {
  private static final VarHandle SUBMITTED =
      Handles.of(MethodHandles.lookup(), "submitted", long.class);

  /** The part of the slice that has not settled. The two are equal if there is none. */
  private long sliceStart;

  private long sliceEnd;

  /** The claims that the slice must respect, which may be those of an earlier horizon. */
  private long sliceClaimCount;

  /** The last wait that the device's thread has spun on. */
  private long deferredAt = -1;

  /** Released by the token's holder, for statistics. */
  private volatile long submitted;

  long after1, after2, after3, after4, after5, after6, after7;

  private final SliceRunner<C> runner;

  SlicedQueue(QueueControl<C> control, SliceRunner<C> runner) {
    super(control, runner);
    this.runner = runner;
    this.submitted = position;
  }

  @Override
  long submitted() {
    return submitted;
  }

  @Override
  boolean settlesInsideRanges() {
    return true;
  }

  @Override
  long committed() {
    return hasSlice() ? sliceStart : position;
  }

  @Override
  long claimCountOfNextRange() {
    return hasSlice() ? sliceClaimCount : claimCount;
  }

  @Override
  StopReason takeTurn(boolean maySubmit) {
    StopReason ofSlice = hasSlice() && !isRunning() ? resume(maySubmit) : null;
    StopReason stop = advance(maySubmit);
    if (stop == StopReason.HELD) {
      reportSkippedSteps();
    }
    setLastStop(isRunning() ? StopReason.RUNNING : ofSlice != null ? ofSlice : stop);
    return lastStop();
  }

  /** Whether all that it knows of has settled, and its next turn could find only commands. */
  boolean isCaughtUp() {
    return position == horizon && !hasSlice() && expectsOnlyCommands();
  }

  /**
   * Reading the tail as a slice starts would always find a few more commands, so nothing would
   * linger.
   */
  @Override
  boolean wantsNextHorizon() {
    return !isRunning() || !expectsOnlyCommands();
  }

  @Override
  @Nullable StopReason send(long limit, @Nullable TimestampSlot timestamp) {
    if (hasSlice() || isRunning()) {
      return StopReason.NO_CREDIT;
    }
    long allowed = Math.min(limit, scheduler.claims.allowance(this, claimCount));
    if (allowed <= position) {
      return StopReason.BEHIND_CLAIM;
    }
    sliceStart = position;
    sliceEnd = endOfRange(Math.min(allowed, position + Math.min(maxInFlight, largestRange())));
    sliceClaimCount = claimCount;
    moveTo(sliceEnd);
    startSlice(link.epoch, timestamp);
    return null;
  }

  /**
   * An exclusive queue defers each wait for one turn, while the device's thread spins on the
   * source. Most sources in a chain settle by then. Otherwise the source's thread would have to
   * tidy this dispatcher, and move all its state from core to core at every hop. A signal must fail
   * as soon as the source does, so a wait with a step behind it is never deferred.
   */
  @Override
  StopReason routeWait(Wait wait, QueuePoint source, boolean maySubmit) {
    if (!control.defersWaits || deferredAt == position || state.directives.hasStepAfter(position)) {
      return holdAt(wait);
    }
    if (maySubmit && !isRunning()) {
      deferredAt = position;
    }
    return StopReason.DEFERRED;
  }

  @Override
  void passOver(long end) {
    moveTo(end);
    if (!hasSlice()) {
      settle(end);
    }
  }

  @Override
  void moveTo(long end) {
    super.moveTo(end);
    SUBMITTED.setRelease(this, end);
  }

  /** The device has run its slice up to a position before the end, and goes on. */
  void onProgress(long end) {
    if (sliceStart < end && end < sliceEnd) {
      sliceStart = end;
      settle(end);
    }
  }

  /** The device has completed or paused the slice. */
  void onReturned(Slice<C> slice) {
    if (!hasSlice()) {
      return; // It was withheld before its first command.
    }
    slice.countInDoubt(0);
    if (slice.isPaused()) {
      sliceStart = slice.takenEnd();
      if (slice.hasMetWithdrawn()) {
        state.discard(sliceStart, ++sliceStart);
      }
      settle(sliceStart);
      retire();
    } else {
      endSlice(slice.isTimestamp() ? sliceEnd : slice.takenEnd());
    }
  }

  @Override
  void retire() {
    Slice<C> running = runner.sliceOf(this);
    boolean isTimestamp = running != null && running.isTimestamp();
    if (running != null && runner.isDeviceClosed()) {
      if (hasSlice()) {
        state.progress.countInDoubt(running.takenEnd() - sliceStart);
        endSlice(isTimestamp ? sliceEnd : running.takenEnd());
      }
      runner.dropSlice();
    } else if (hasSlice() && epochOfSlice().withholds(sliceStart)) {
      endSlice(isTimestamp ? sliceEnd : sliceStart);
    }
  }

  private boolean hasSlice() {
    return sliceStart < sliceEnd;
  }

  private boolean isRunning() {
    return runner.sliceOf(this) != null;
  }

  private boolean expectsOnlyCommands() {
    return !state.hasDirectiveFrom(position) && !link.epoch.hasFailed() && state.closing.isOpen();
  }

  private Epoch epochOfSlice() {
    return state.epochAt(sliceStart);
  }

  private @Nullable StopReason resume(boolean maySubmit) {
    if (!maySubmit) {
      return StopReason.NEEDS_DEVICE;
    }
    if (scheduler.claims.allowance(this, sliceClaimCount) <= sliceStart) {
      return StopReason.BEHIND_CLAIM;
    }
    startSlice(epochOfSlice(), null);
    return null;
  }

  private void startSlice(Epoch epoch, @Nullable TimestampSlot timestamp) {
    runner.takeSliceFor(this).start(state, epoch, sliceStart, sliceEnd, timestamp, maxInFlight);
    hasHadATurn = true;
    scheduler.quota.onBatch(high);
  }

  private void endSlice(long takenEnd) {
    if (takenEnd < sliceEnd) {
      state.discard(takenEnd, sliceEnd);
    }
    sliceStart = sliceEnd;
    settle(position);
  }
}
