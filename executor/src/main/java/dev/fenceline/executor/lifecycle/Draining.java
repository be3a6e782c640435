package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.OpenStreams;
import dev.fenceline.executor.core.StreamLimit;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.monitor.Drain;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Uninterruptibly;
import java.util.function.BooleanSupplier;

/**
 * One thread's wait for a draining executor to become quiet, which comes before the close.
 *
 * <p>Each pass notes the tails, waits for that work and for its continuations, and then looks
 * whether a tail has moved. Only such work and open streams can add, so after a pass in which
 * nothing moved and no stream was open there is no work left.
 *
 * <p>A publisher tells neither who made its items nor whether it has more. So a stream counts as
 * work until it ends or has been silent for a while. It may also be endless, so it is given a time
 * to end by, a little before the deadline. The subscriber keeps to that, as {@link OpenStreams}
 * says.
 */
final class Draining<C> {
  private static final long CLEANUP_LOOK_NANOS = 1_000_000;
  private static final long STREAM_LOOK_NANOS = 5_000_000;

  /** A pause of a publisher's thread must not pass for the end of its items. */
  private static final long SHORTEST_SILENCE_NANOS = 1_000_000_000;

  /** The rest of the time is for the last items of a stream that is cut short. */
  private static final double SHARE_FOR_STREAMS = 0.9;

  private final Registry<C> registry;
  private final Closing<C> closing;
  private final Termination<C> termination;
  private final FutureCompleter futures;
  private final PendingCleanups cleanups;
  private final Drain.GracePeriod grace;
  private final Deadline deadline;
  private final Deadline endOfStreams;

  Draining(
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
    this.endOfStreams = deadline.afterShare(SHARE_FOR_STREAMS);
  }

  /** Refuses work from outside. Returns false if the time ran out, or a stream was cut short. */
  boolean run() {
    StreamLimit limit = registry.beginDraining(endOfStreams);
    boolean isQuiet = awaitQuiet(endOfStreams, /* awaitsStreams= */ true);
    if (!isQuiet) {
      noteOpenStreams(limit);
      isQuiet = awaitQuiet(deadline, /* awaitsStreams= */ false);
      noteOpenStreams(limit); // The last of the work may have begun one.
    }
    return isQuiet && !limit.wasAnyCutShort();
  }

  /** Their time is up, though one that delivers nothing more will never notice that itself. */
  private void noteOpenStreams(StreamLimit limit) {
    if (isAnyStreamOpen()) {
      limit.noteCutShort();
    }
  }

  private boolean awaitQuiet(Deadline end, boolean awaitsStreams) {
    do {
      Tails<C> tails = new Tails<>(registry);
      if (!closing.await(tails.ends, end) || !futures.awaitContinuations(end)) {
        return false;
      }
      if (isQuiet(tails, () -> !awaitsStreams || !isAnyStreamOpen())) {
        return true;
      }
      if (!areCleanupsOver()) {
        // A cleanup may be waiting for a stepped device, so the next pass comes soon.
        pause(cleanups::isEmpty, end.atMost(CLEANUP_LOOK_NANOS));
      } else if (isQuiet(tails, () -> true) && awaitSilence(tails) && isQuiet(tails, () -> true)) {
        return true;
      }
    } while (!end.hasPassed());
    return false;
  }

  /** Cleanups, waits for room and streams come first, since they may add work before they end. */
  private boolean isQuiet(Tails<C> tails, BooleanSupplier areStreamsOver) {
    return futures.holdsWithNoneDue(
            () ->
                areCleanupsOver()
                    && !futures.isRoomAwaitedFromInside()
                    && areStreamsOver.getAsBoolean())
        && !tails.haveMoved();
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
      pause(() -> false, endOfStreams.atMost(STREAM_LOOK_NANOS));
    }
    return true;
  }

  /** After an abort or a loss, cleanups do not count, since they may wait for a stuck command. */
  private boolean areCleanupsOver() {
    return cleanups.isEmpty() || termination.fault() != null;
  }

  private boolean isAnyStreamOpen() {
    return registry.list().stream()
        .anyMatch(queue -> queue.state.roomFutures().streams.isAnyOpen());
  }

  private static void pause(BooleanSupplier isOver, Deadline end) {
    Uninterruptibly.await(() -> SystemParker.INSTANCE.parkUntil(isOver, end));
  }
}
