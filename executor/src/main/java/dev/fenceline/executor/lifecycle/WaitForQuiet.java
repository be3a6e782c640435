package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.StreamPace;
import dev.fenceline.executor.event.AsyncStage;
import dev.fenceline.executor.event.DrainLimit;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.monitor.Drain;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Uninterruptibly;

/**
 * One thread's wait for a draining executor to become quiet, which comes before the close.
 *
 * <p>Each pass notes the tails, waits for that work and for its continuations, and then looks
 * whether a tail has moved. Only such work and open streams can add, so after a pass in which
 * nothing moved and no stream was open there is no work left.
 *
 * <p>A publisher tells neither who made its items nor whether it has more. So a stream is awaited
 * until it ends or has been silent for a while, but only its end shows that no item was left. It
 * may also be endless, so it is given a time to end by, a little before the deadline. The
 * subscriber keeps to that, as {@link StreamPace} says.
 */
final class WaitForQuiet<C> {
  private static final long LOOK_NANOS = 2_000_000;

  /** A pause of a publisher's thread must not pass for the end of its items. */
  private static final long SHORTEST_SILENCE_NANOS = 1_000_000_000;

  private final Registry<C> registry;
  private final Closing<C> closing;
  private final Termination<C> termination;
  private final FutureCompleter futures;
  private final PendingCleanups cleanups;
  private final Drain.GracePeriod grace;
  private final Deadline deadline;
  private final Deadline endOfStreams;

  /** What the latest call of {@link #isQuiet} found. */
  private boolean wasAStreamOpen;

  WaitForQuiet(
      Registry<C> registry,
      Closing<C> closing,
      Termination<C> termination,
      FutureCompleter futures,
      PendingCleanups cleanups,
      Drain.GracePeriod grace,
      Deadline deadline) {
    this.registry = registry;
    this.closing = closing;
    this.termination = termination;
    this.futures = futures;
    this.cleanups = cleanups;
    this.grace = grace;
    this.deadline = deadline;
    this.endOfStreams = deadline.afterFraction(DrainLimit.FRACTION_FOR_STREAMS);
  }

  /**
   * Refuses work from outside. Returns false at the deadline, after an abort, or if a stream did
   * not complete.
   */
  boolean run() {
    DrainLimit limit = registry.beginDraining(deadline);
    boolean isQuiet =
        awaitQuiet(endOfStreams, /* awaitsStreams= */ true)
            || awaitQuiet(deadline, /* awaitsStreams= */ false);
    if (!isQuiet && AsyncStage.isAnyUnfinished(futures)) {
      Log.warn(
          "a drain ran out of time while an Async continuation, or a stage that a continuation"
              + " follows, had not ended: end those first, or raise the timeout",
          null);
    }
    if (!isQuiet || wasAStreamOpen) {
      limit.noteCutShort(); // The close that follows ends the work of any other drain too.
    }
    return limit.haveAllCompleted() && termination.fault() == null;
  }

  private boolean awaitQuiet(Deadline end, boolean awaitsStreams) {
    do {
      Tails<C> tails = new Tails<>(registry);
      if (!closing.await(tails.ends, end) || !futures.awaitContinuations(end)) {
        return false;
      }
      if (!isQuiet(tails)) {
        pauseForTasks(end);
      } else if (!wasAStreamOpen || !awaitsStreams || (awaitSilence(tails) && isQuiet(tails))) {
        return true;
      }
    } while (!end.hasPassed());
    return false;
  }

  /** Tasks, waits for room and streams come first, since they may add work before they end. */
  private boolean isQuiet(Tails<C> tails) {
    return futures.holdsWithNoneDue(
            () -> {
              boolean isIdle = areTasksOver() && !futures.isRoomAwaitedFromInside();
              wasAStreamOpen = isAnyStreamOpen();
              return isIdle;
            })
        && !tails.haveMoved();
  }

  /** A task may be waiting for a stepped device, so the next pass comes soon. */
  private void pauseForTasks(Deadline end) {
    if (!areTasksOver()) {
      AsyncStage.endOverdueWaits(futures);
      pause(end);
    }
  }

  /** Returns false as soon as work has come, or the streams have ended or run out of time. */
  private boolean awaitSilence(Tails<C> tails) {
    long nanos =
        Math.max(SHORTEST_SILENCE_NANOS, Math.min(grace.nanos(), deadline.remainingNanos() / 2));
    long start = grace.clock().getAsLong();
    while (grace.clock().getAsLong() - start < nanos) {
      if (endOfStreams.hasPassed() || !isAnyStreamOpen() || tails.haveMoved()) {
        return false;
      }
      pause(endOfStreams);
    }
    return true;
  }

  /**
   * Tasks are the cleanups of scopes and the {@link AsyncStage}s. After an abort or a loss they do
   * not count, since they may wait for a stuck command.
   */
  private boolean areTasksOver() {
    return termination.fault() != null
        || (cleanups.isEmpty() && !AsyncStage.isAnyUnfinished(futures));
  }

  private boolean isAnyStreamOpen() {
    return registry.list().stream().anyMatch(queue -> queue.state.hasAnOpenStream());
  }

  private static void pause(Deadline end) {
    Deadline nextLook = end.atMost(LOOK_NANOS);
    Uninterruptibly.await(() -> SystemParker.INSTANCE.parkUntil(() -> false, nextLook));
  }
}
