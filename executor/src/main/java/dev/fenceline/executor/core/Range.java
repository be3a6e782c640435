package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.trace.Track;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.Padded;
import dev.fenceline.queues.PaddedLong;
import dev.fenceline.queues.SlotReader;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A run of slots in a producer's ring, as its device sees it. The commands are never copied. The
 * device takes them under <em>grants</em> from their {@link Epoch}, a few at a time, so that a
 * cancel can still stop the rest.
 *
 * <p>The token's holder fills a range. From the offer on, the device alone writes its progress,
 * until {@link #completed} hands that back. The range is then reused.
 *
 * <p>The device's index of a command is its offset in the range, so no slot can be left out. A
 * range therefore ends at a {@link Submission} that has been withdrawn, and the queue discards it.
 */
abstract class Range<C> extends Padded implements Batch<C> {
  // Written by the token's holder before the offer.
  long sequence;
  long start;
  long end;
  int size;
  private @Nullable QueueState<C> queue;
  private @Nullable Epoch epoch;
  private @Nullable TimestampSlot stamp;
  private PendingBatches.@Nullable Item item;
  private @Nullable Track track;
  private long dispatchedAt;
  boolean mayHaveSubmissions;

  // Written by the device. The reader's limit is the end of the commands granted so far.
  final SlotReader<C> reader = new SlotReader<>();
  int grantSize;
  private boolean completed = true;
  private @Nullable Submission<?> lastSubmission;
  private boolean hasMetWithdrawn;

  /**
   * While this word is not zero, {@link #tryPause} is asked before each command. It belongs to the
   * hardware queue, as does the next field, and the token's holder changes both as a queue moves.
   */
  PaddedLong urgent;

  @Nullable PendingBatches pendingBatches;

  Range(PaddedLong urgent, @Nullable PendingBatches pendingBatches) {
    this.urgent = urgent;
    this.pendingBatches = pendingBatches;
  }

  /** For the device: whether to end the range here, and leave the rest for a later turn. */
  abstract boolean tryPause();

  /**
   * For the device: ends the range at a position before its end, unless it has been stopped. This
   * and the next are for a range that can have slots behind a submission.
   */
  void pauseAt(long position) {}

  /** For the device: the commands before a position, which is before the end, have returned. */
  void onProgress(long position) {}

  /** For the device: checks what it has done, before the range counts as completed. */
  abstract void beforeCompletion();

  /** Hands the completed range back. It may be reused at once. */
  abstract void giveBack();

  /** Fills the range with commands, or else with one timestamp or one wait for a source. */
  final void fill(
      QueueState<C> queue,
      Epoch epoch,
      long start,
      long end,
      @Nullable TimestampSlot stamp,
      @Nullable Point source) {
    this.queue = queue;
    this.epoch = epoch;
    this.start = start;
    this.end = end;
    this.stamp = stamp;
    size = stamp == null && source == null ? (int) (end - start) : 0;
    track = source == null && (stamp == null || stamp.isTraced) ? queue.meter.track : null;
    dispatchedAt = track == null ? 0 : System.nanoTime();
    item =
        pendingBatches == null
            ? null
            : pendingBatches.new Item(queue.control(), epoch::isAbandoned, start, source);
    reader.open(queue.slots, start);
    mayHaveSubmissions = queue.hasSubmissions();
    hasMetWithdrawn = false;
    completed = false;
  }

  /** The token's holder only, once the device is sure to have the range. */
  final void onDispatched() {
    if (pendingBatches != null) {
      pendingBatches.add(requireNonNull(item));
    }
    if (track != null && stamp == null) {
      track.dispatched(dispatchedAt, start, size);
    }
  }

  /** Lets go of the queue, which an unused range must not keep reachable. */
  void clear() {
    queue = null;
    epoch = null;
    stamp = null;
    item = null;
    lastSubmission = null;
    track = null;
    reader.close();
  }

  @Override
  public final long sequence() {
    return sequence;
  }

  @Override
  public final Object origin() {
    return queue().identity;
  }

  @Override
  public final int size() {
    return size;
  }

  @Override
  public final @Nullable C next() {
    C command = hasNext() ? take() : null;
    if (item != null && command != null) {
      item.onTaken(command, null);
    }
    if (command != null && isBehindASubmission()) {
      pauseAt(takenEnd()); // Only the completion will tell that this command has ended.
    }
    return command;
  }

  @Override
  public final void runAll(Consumer<? super C> runner) {
    Consumer<? super C> each = item == null ? runner : noting(item, runner);
    while (hasNext()) {
      try {
        if (size == 1 || mayHaveSubmissions || urgent.get() != 0) {
          C command = take();
          if (command == null) {
            return;
          }
          each.accept(command);
        } else {
          reader.drain(each, epoch(), urgent);
        }
      } catch (Throwable thrown) {
        failed(taken() - 1, thrown);
      }
      if (isBehindASubmission()) {
        onProgress(takenEnd());
      }
    }
  }

  @Override
  public final boolean isTimestamp() {
    return stamp != null;
  }

  @Override
  public final void stamped(long nanos) {
    requireOpen();
    requireNonNull(stamp, "the device stamped a batch that is no timestamp").set(nanos);
    if (track != null) {
      track.stamped(dispatchedAt, start, nanos);
    }
  }

  @Override
  public final boolean isTraced() {
    return track != null && track.origin.clock != null;
  }

  @Override
  public final void ran(int index, long startNanos, long endNanos) {
    if (track != null) {
      track.ran(startNanos, endNanos, start + Objects.checkIndex(index, size));
    }
  }

  @Override
  public final void failed(int index, Throwable cause) {
    MemoryReserve.FOR_CARRYING_ON.releaseFor(cause);
    requireOpen();
    requireNonNull(cause, "cause is null");
    if (stamp != null && index == 0) {
      stamp.fail(cause);
      return;
    }
    long position = start + Objects.checkIndex(index, taken());
    Failure failure = queue().faults.report(epoch(), position, FaultKind.COMMAND, cause);
    if (lastSubmission != null && lastSubmission.end == position + 1) {
      lastSubmission.onFailed(failure);
    }
    if (epoch().skips(position)) {
      reader.setLimit(start);
    }
  }

  @Override
  public final void completed() {
    requireOpen();
    beforeCompletion();
    if (stamp != null
        && !stamp.isSet()
        && !stamp.hasFailed()
        && !epoch().isStopped()
        && !epoch().skips(start)) {
      throw new IllegalStateException(
          "the device completed a timestamp batch without calling stamped()");
    }
    if (track != null && taken() > 0) {
      track.completed(dispatchedAt, start, taken());
    }
    completed = true;
    if (item != null) {
      item.onCompleted();
    }
    giveBack();
  }

  /** For the device. */
  final boolean isCompleted() {
    return completed;
  }

  /**
   * Once the device has returned the range: counts the commands that it took behind a failure.
   *
   * @param takenBehind those of later ranges that are counted with this one
   */
  final void countInDoubt(long takenBehind) {
    Failure failure = epoch().failure();
    if (failure != null) {
      long own = Math.max(0, takenEnd() - Math.max(start, failure.position() + 1));
      queue().progress.countInDoubt(own + (failure.position() < end ? takenBehind : 0));
    }
  }

  final void requireEmptied(String verb) {
    int dealtWith = hasMetWithdrawn ? taken() + 1 : taken();
    if (dealtWith < size && !giveUpIfStopped() && !epoch().skips(takenEnd())) {
      throw new IllegalStateException(
          "the device %s a batch after taking %d of its %d commands: call next() until null"
              .formatted(verb, taken(), size));
    }
  }

  final void requireOpen() {
    if (completed) {
      throw new IllegalStateException("the device used a batch after completed()");
    }
  }

  final Epoch epoch() {
    return requireNonNull(epoch);
  }

  /** Whether the slot at {@link #takenEnd} was left because its future had been cancelled. */
  final boolean hasMetWithdrawn() {
    return hasMetWithdrawn;
  }

  final int taken() {
    return (int) (takenEnd() - start);
  }

  /** The position after the last command that the device has taken. */
  final long takenEnd() {
    return reader.position();
  }

  private QueueState<C> queue() {
    return requireNonNull(queue);
  }

  private Consumer<C> noting(PendingBatches.Item watched, Consumer<? super C> runner) {
    return command -> {
      watched.onTaken(requireNonNull(command), Thread.currentThread());
      runner.accept(command);
    };
  }

  /** Returns null, and takes nothing, if the next command has been withdrawn. */
  @SuppressWarnings("unchecked") // A submission has a command of the ring's type.
  private @Nullable C take() {
    if (!mayHaveSubmissions || !(reader.peek() instanceof Submission<?> submission)) {
      return reader.next();
    }
    if (submission.isWithdrawn()) {
      hasMetWithdrawn = true;
      if (submission.end < end) {
        pauseAt(submission.end);
      }
      return null;
    }
    reader.next();
    lastSubmission = submission;
    return (C) submission.takeCommand();
  }

  /** Whether the command that was taken last has a future, and others follow it in this range. */
  private boolean isBehindASubmission() {
    return lastSubmission != null && lastSubmission.end == takenEnd() && taken() < size;
  }

  /** A cancel ends a grant early. An abort does not, since it cannot return granted commands. */
  private boolean hasNext() {
    if (taken() == size || hasMetWithdrawn) {
      return false;
    }
    if (epoch().isInterrupted()) {
      giveUpIfStopped();
      return false;
    }
    return !tryPause() && (reader.hasNext() || grantMore());
  }

  private boolean giveUpIfStopped() {
    boolean stopped = epoch().isStopped();
    if (stopped) {
      epoch().giveUpFrom(takenEnd());
    }
    return stopped;
  }

  private boolean grantMore() {
    long position = takenEnd();
    long wanted = Math.min(end, position + grantSize);
    if (!epoch().grant(position, wanted)) {
      return false;
    }
    reader.setLimit(wanted);
    return true;
  }
}
