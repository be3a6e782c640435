package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.CommandCompletion;
import dev.fenceline.executor.event.FutureFailure;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.failure.Failure;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A command that has a future. It stands in the ring in the command's place, so that the device
 * finds out as late as possible whether the future has been cancelled.
 *
 * <p>The future completes with the point after the command, which must therefore settle whatever
 * the next command does. A {@link Slice} settles as it goes. A driver reports only whole batches,
 * so there the command ends its batch.
 */
final class Submission<T extends @Nullable Object> extends CommandCompletion<T> {
  // The producer writes these before it publishes the slot. A helper clears them once the future is
  // done, and another helper that sees that has nothing left to decide.
  private @Nullable QueueState<?> queue;
  private @Nullable Epoch epoch;
  private @Nullable Supplier<T> value;

  /** The producer writes it too. Whoever empties the slot clears it, or the refused producer. */
  private @Nullable Object command;

  /** Written by the device, before the slot settles. */
  private volatile @Nullable Throwable thrown;

  Submission(QueueState<?> queue, Supplier<T> value) {
    super(queue.futures);
    this.queue = queue;
    this.value = value;
  }

  /** The command that a slot's element is, or stands for. Null if there is none to run. */
  @SuppressWarnings("unchecked") // It has a command of the ring's type.
  static <C> @Nullable C unlessWithdrawn(C element) {
    if (element instanceof Submission<?> submission) {
      return submission.isWithdrawn() ? null : (C) submission.command;
    }
    return element;
  }

  /** The producer is about to try to add this at a position, and may try again. */
  void placeAt(long position, Epoch ofSlot, Object ofEntry) {
    end = position + 1;
    epoch = ofSlot;
    command = ofEntry;
  }

  /** For whoever empties the slot. */
  Object takeCommand() {
    Object taken = requireNonNull(command);
    command = null;
    return taken;
  }

  /**
   * For the device. The failure is reserved before a helper can give it to the future, or a close
   * could report it as well.
   */
  void onFailed(Failure own) {
    try {
      reserveUnlessWithdrawn(own);
    } finally {
      thrown = own.fault().cause();
    }
  }

  /** For the token's holder, before the slot settles. */
  void onSkipped() {
    if (thrown == null) {
      reserveUnlessWithdrawn(requireNonNull(epoch).failure());
    }
  }

  /** For the producer, if the queue has failed already. */
  void onRefused(RuntimeException refusal, @Nullable Failure stop) {
    RuntimeException reason = stop != null && stop.isOwnCancel() ? cancellation(stop) : refusal;
    giveOutcome(null, new FutureFailure(reason, /* needsLog= */ false));
    command = null;
    release();
  }

  @Override
  public @Nullable QueuePoint point() {
    QueueState<?> own = queue;
    Epoch ofSlot = epoch;
    return own == null || ofSlot == null ? null : new QueuePoint(own, end, ofSlot, null);
  }

  @Override
  protected @Nullable Leaf nextTrigger() {
    QueuePoint own = point();
    if (own == null) {
      return null;
    }
    QueuePoint tail = own.queue.tailPoint();
    if (tail.position < end) {
      return null;
    }
    if (!own.isComplete()) {
      return own;
    }
    long settled = own.queue.progress.settled.get();
    if (tail.isComplete()) {
      return tail;
    }
    return settled < end ? own : new QueuePoint(own.queue, settled, null, null);
  }

  @Override
  protected void complete() {
    QueuePoint own = point();
    Supplier<T> result = value;
    if (own == null || result == null) {
      giveOutcome(null, null); // It is done, so this only runs continuations.
      return;
    }
    Failure failure = own.failure();
    completeAndLog(result.get(), thrown, failure, own.queue.name, own.queue.exceptions);
    value = null;
    // A wait for a future that failed early needs the point, to cover the work that still runs.
    if (failure == null || own.isOver()) {
      release();
    }
  }

  /** The failure of a command that its user has withdrawn is left to the queue. */
  private void reserveUnlessWithdrawn(@Nullable Failure failure) {
    if (!isWithdrawn()) {
      reserve(failure);
    }
  }

  /** A future that its user keeps must not keep the queue. */
  private void release() {
    queue = null;
    epoch = null;
    value = null;
    releaseFromDerivedFutures();
  }
}
