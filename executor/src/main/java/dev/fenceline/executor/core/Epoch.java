package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.fenceline.executor.event.CoveredWork;
import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureMerger;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.queues.Handles;
import dev.fenceline.queues.PaddedLong;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a queue from one reset to the next. It has at most one failure, the earliest: slots
 * before that position succeed, and the rest are skipped.
 *
 * <p>The cursor decides the race between running a command and stopping it. A device raises the
 * cursor over a few commands before it takes them, and cancel or abort freezes it. Both are
 * compare-and-sets, as is giving a grant back, so commands from the frozen value on never run. The
 * stop then becomes a failure at that value, or earlier if the device notices it in the middle of a
 * grant. Any thread that meets a frozen cursor publishes that failure itself, so nobody waits for
 * the stopping thread.
 *
 * <p>A failure is always published before the slots that it fails are settled.
 *
 * <p>An epoch whose first unsettled slot may never end can be <em>abandoned</em>: its failed events
 * then complete without settling. If the watchdog does that to a command, it races with a device
 * that has just passed a dependant's wait. The two meet in a compare-and-set on {@code confirmed}.
 */
public final class Epoch implements BooleanSupplier {
  private static final long UNSTARTED = Long.MAX_VALUE;
  private static final long OVERRULED = -1;
  private static final VarHandle CONFIRMED =
      Handles.of(MethodHandles.lookup(), "confirmed", long.class);
  private static final VarHandle FAILURE =
      Handles.of(MethodHandles.lookup(), "failure", Failure.class);
  private static final VarHandle LAST_PROMISE =
      Handles.of(MethodHandles.lookup(), "lastPromise", long.class);
  private static final VarHandle STOP = Handles.of(MethodHandles.lookup(), "stop", Fault.class);

  /** How many resets came before it. */
  final long number;

  /** What its events cover, beyond the slots before them. */
  final WaitSources sources;

  private final String queueName;
  private final Owner owner;

  /** A position, or its complement once frozen. Any thread updates it. */
  private final PaddedLong cursor;

  /** Any thread, only ever to an earlier position. */
  private volatile @Nullable Failure failure;

  /**
   * The last promise before the first failure. The first failing thread sets it, before it
   * publishes that failure.
   */
  private volatile long lastPromise = Long.MAX_VALUE;

  /** Made by any thread that has a failure to merge. A race only leaves one unmerged. */
  private volatile @Nullable FailureMerger failureMerger;

  /** The first cancel, abort or overruling. Set before the cursor is frozen for it. */
  private volatile @Nullable Fault stop;

  /** Whether granted commands are to be given up too. Set by any thread, after its failure. */
  private volatile boolean interrupted;

  /**
   * The queue's latest epoch at the cancel that dropped this one's waits. Set by the cancelling
   * thread, after its failure is published.
   */
  private volatile @Nullable Epoch latestAtCancel;

  /**
   * The point up to which a device has passed on the outcome, or OVERRULED. Any thread updates it.
   */
  private volatile long confirmed;

  /** Written by the token's holder, before it tries to overrule. */
  private volatile @Nullable Failure overruling;

  /**
   * Set by the token's holder, or for a child by its step, after a failure at or before the first
   * unsettled slot.
   */
  private volatile boolean abandoned;

  /** Written once, before the first slot is published: see {@link Epochs#start}. */
  private volatile long start = UNSTARTED;

  /** Set by the owner, or by whoever resets a queue that has none. */
  private volatile boolean seenByOwner;

  Epoch(String queueName, Owner owner, long earliestStart, WaitSources sources) {
    this.number = sources.epochNumber;
    this.sources = sources;
    this.queueName = queueName;
    this.owner = owner;
    this.cursor = new PaddedLong(earliestStart);
  }

  public @Nullable Failure failure() {
    return failure;
  }

  /**
   * A skipped wait covers the promises up to this serial. A later signal may be an answer to the
   * failure, and wait for this very epoch to settle.
   */
  long lastPromise() {
    return lastPromise;
  }

  FailureMerger failureMerger() {
    FailureMerger merger = requireNonNullElseGet(failureMerger, FailureMerger::new);
    failureMerger = merger;
    return merger;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Whether the slot at this position is at or after the failure. */
  public boolean skips(long position) {
    Failure first = failure;
    return first != null && first.position() <= position;
  }

  /** Records a failure, unless there is one as early. */
  void fail(Failure candidate) {
    LAST_PROMISE.compareAndSet(this, Long.MAX_VALUE, CoveredWork.lastSerial());
    Failure first;
    do {
      first = failure;
    } while ((first == null || candidate.position() < first.position())
        && !FAILURE.compareAndSet(this, first, candidate));
    owner.wake();
  }

  /**
   * Whether a slot is skipped, was not granted, and now never will be. It may end all grants, so
   * ask only about the first slot that has not settled.
   */
  boolean withholds(long position) {
    return skips(position) && freeze() <= position;
  }

  /** Fails a wait at this position with the failure of its source, if there is one. */
  void inherit(@Nullable Failure ofSource, long waitPosition) {
    if (ofSource != null) {
      fail(ofSource.inheritedAt(waitPosition));
    }
  }

  /** For the device: whether the commands from {@code first} up to {@code end} may run. */
  boolean grant(long first, long end) {
    return !skips(first) && raiseCursor(end);
  }

  /**
   * For the device: gives back the commands from {@code position} up to the end of its last grant.
   * Returns false if a stop has frozen the cursor, which counts them as begun.
   */
  boolean tryReturnGrant(long position, long end) {
    return cursor.compareAndSet(end, position);
  }

  /**
   * Makes the outcome of all slots before a point final, once they have all run or been skipped: a
   * later stop can then no longer fail a wait among them.
   */
  void commit(long point) {
    Failure first = failure;
    if (first != null) {
      owner.wake(); // The failing thread may not have got that far, and an event is about to tell.
    }
    raiseCursor(first == null ? point : Math.min(point, first.position()));
  }

  /** The first position not granted, or its complement once frozen. */
  long granted() {
    return cursor.get();
  }

  /** Grants no more commands, and returns the first position not granted. For a failed epoch. */
  long freeze() {
    while (true) {
      long seen = cursor.get();
      if (seen < 0) {
        return ~seen;
      }
      if (cursor.compareAndSet(seen, ~seen)) {
        return seen;
      }
    }
  }

  /** Whether a cancel or the watchdog wants the device to give up even what it has been granted. */
  boolean isInterrupted() {
    return interrupted;
  }

  /** As a condition, an epoch is true once interrupted. */
  @Override
  public boolean getAsBoolean() {
    return interrupted;
  }

  public boolean isAbandoned() {
    return abandoned;
  }

  /**
   * The token's holder only: fails a slot that may have begun. Returns false if that turns out to
   * have ended.
   */
  boolean tryOverrule(Failure verdict) {
    long seen = confirmed;
    if (seen != OVERRULED) {
      overruling = verdict;
      if (seen > verdict.position() || !CONFIRMED.compareAndSet(this, seen, OVERRULED)) {
        return false;
      }
      fail(verdict);
    }
    stop(verdict.fault());
    interrupted = true;
    return true;
  }

  /** Whether a cancel, an abort or the watchdog has begun to stop it. */
  boolean isStopped() {
    return stop != null;
  }

  /** For the device of a stopped epoch: it takes no command from here on, granted or not. */
  void giveUpFrom(long position) {
    publishStop(Math.min(position, freeze()));
  }

  /** Whether a cancel has dropped the wait at this position. */
  boolean dropsWaitAt(long position) {
    return latestAtCancel != null && freeze() <= position;
  }

  @Nullable Epoch latestAtCancel() {
    return latestAtCancel;
  }

  boolean isSeenByOwner() {
    return seenByOwner;
  }

  void markSeenByOwner() {
    seenByOwner = true;
  }

  /** The failure that an event at this point covers, so far. */
  @Nullable Failure failureBefore(long point) {
    Failure first = failure;
    return first != null && first.position() < point && start < point ? first : null;
  }

  void stop(Fault fault) {
    STOP.compareAndSet(this, (Fault) null, fault);
    publishStop(freeze());
  }

  /** For a cancel, once it has stopped the epoch. */
  void dropWaits(Epoch latest) {
    interrupted = true;
    if (latestAtCancel == null) {
      latestAtCancel = latest;
    }
  }

  /** Returns false if it was abandoned already. */
  boolean tryAbandon() {
    boolean isNews = !abandoned;
    abandoned = true;
    return isNews;
  }

  /** Like {@link #commit}, for a device, which does not hold the token. */
  void confirmUpTo(long point) {
    commit(point);
    for (long seen = confirmed; seen < point; seen = confirmed) {
      if (seen == OVERRULED) {
        fail(requireNonNull(overruling)); // The token's holder may not have got that far.
        return;
      }
      CONFIRMED.compareAndSet(this, seen, point);
    }
  }

  long start() {
    return start;
  }

  void startAt(long position) {
    start = position;
  }

  private boolean raiseCursor(long end) {
    while (true) {
      long seen = cursor.get();
      if (seen < 0) {
        publishStop(~seen);
        return false;
      }
      if (seen >= end || cursor.compareAndSet(seen, end)) {
        return true;
      }
    }
  }

  private void publishStop(long position) {
    Fault fault = stop;
    if (fault != null) {
      fail(Failure.at(queueName, position, fault));
    }
  }
}
