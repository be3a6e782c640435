package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.event.Blocking;
import dev.fenceline.queues.Deadline;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The calls on a queue that any thread may make. */
public final class QueueControl<C> {
  public final QueueState<C> state;
  public final ScheduledQueue<C> scheduled;

  /** Set by the first thread that closes the queue. */
  private final AtomicBoolean closed = new AtomicBoolean();

  public QueueControl(QueueState<C> state, ScheduledQueue<C> scheduled) {
    this.state = state;
    this.scheduled = scheduled;
  }

  /** Takes the queue's present point, and makes sure that a range ends there. */
  public QueuePoint record() {
    boolean isOwner = state.owner.isCurrentThread();
    FailureCount failureCount = state.faults.openFailureCount();
    EpochLink latest;
    long position;
    do {
      latest = state.epochs.latest();
      position = markTail(isOwner);
    } while (latest != state.epochs.latest());
    if (!scheduled.mayDeferWaits() && state.directives.hasPending()) {
      // A wait can end the point with no command run, so another queue's must not hold it up.
      scheduled.alert();
    }
    return new QueuePoint(state, position, epochOfNewEvent(latest.epoch, isOwner), failureCount);
  }

  /** Claims precedence for a point. Returns null if it has no need of any. */
  public @Nullable Claim<C> claim(QueuePoint point) {
    return point.isSettled() ? null : scheduled.claim(point.position);
  }

  /**
   * The point at the end of what one call has added. It suits a directive, where a range ends
   * anyway.
   */
  public QueuePoint pointOf(Receipt receipt) {
    return new QueuePoint(state, receipt.end(), receipt.epoch(), receipt.failureCount());
  }

  /** Blocks until a point is complete, and returns false at the deadline. */
  public boolean await(Point point, Deadline deadline) throws InterruptedException {
    long start = state.meter.beginSynchronize();
    try {
      return dispatchAndAwait(point, deadline);
    } finally {
      state.meter.endSynchronize(start, deadline);
    }
  }

  private boolean dispatchAndAwait(Point point, Deadline deadline) throws InterruptedException {
    if (point.isComplete() || deadline.isImmediate()) {
      return point.isComplete();
    }
    scheduled.dispatchSoon();
    return Blocking.await(point, deadline);
  }

  /** Fences, waits and throws any failure. A timeout or an interrupt withdraws the claim. */
  public boolean synchronize(Deadline deadline) throws InterruptedException {
    Blocking.enterSynchronize(deadline);
    long start = state.meter.beginSynchronize();
    if (state.owner.isCurrentThread() && !deadline.isImmediate() && state.meter.track == null) {
      BriefWait.await(state, scheduled, deadline);
    }
    QueuePoint point = record();
    Claim<C> claim = deadline.isImmediate() ? null : claim(point);
    boolean complete = false;
    try {
      complete = dispatchAndAwait(point, deadline);
    } finally {
      state.meter.endSynchronize(start, deadline);
      if (claim != null && !complete) {
        claim.withdraw();
      }
    }
    if (complete) {
      point.throwIfFailed();
    }
    return complete;
  }

  /** Blocks until a point is consumed, and returns false at the deadline. */
  public boolean awaitConsumed(QueuePoint point, Deadline deadline) throws InterruptedException {
    if (point.isConsumed() || deadline.isImmediate()) {
      return point.isConsumed();
    }
    Blocking.requireAhead(point, "awaitConsumed()", Blocking.IN_A_CALLBACK);
    scheduled.dispatchSoon();
    return Blocking.awaitStage(point, point::isConsumed, QueuePoint::whenConsumed, deadline);
  }

  /** Waits until all so far is consumed, and throws any failure among it that is known by then. */
  public boolean checkConsumed(Deadline deadline) throws InterruptedException {
    Blocking.enter(deadline, "awaitConsumed()", "give it a timeout of zero");
    QueuePoint point = record();
    boolean consumed = awaitConsumed(point, deadline);
    if (consumed) {
      point.throwIfFailed();
    }
    return consumed;
  }

  /** Returns the failure that it cleared, or null if there was none. */
  public @Nullable CommandFailedException reset() {
    while (true) {
      EpochLink latest = state.epochs.latest();
      Failure failure = latest.epoch.failure();
      requireResettable();
      if (failure == null) {
        return null;
      }
      state.markTold(latest.epoch, failure);
      if (state.owner.isCurrentThread() || state.owner.isVacant()) {
        state.epochs.current().markSeenByOwner();
      }
      if (state.epochs.reset(latest, state.acceptedTail())) {
        scheduled.alert(); // The dispatcher need no longer keep the queue reachable.
        return failure.collect(state.name);
      }
    }
  }

  public void cancel() {
    Fault fault = Fault.ofCancel();
    state.epochs.stop(fault, /* dropWaits= */ true);
    Failure failure = state.newestEpoch().failure();
    if (failure != null && failure.fault() == fault && failure.position() < state.acceptedTail()) {
      state.meter.onFault(failure);
    }
    scheduled.alert();
  }

  /** Refuses further slots, and returns the final point. */
  public QueuePoint closeAsync() {
    state.closing.close();
    if (!closed.getAndSet(true)) {
      state.owner.wake();

      scheduled.alert();
    }
    return record();
  }

  /** Closes the queue, fails its unsettled events at once, and lets no further command start. */
  public void terminate(Fault fault) {
    long settled = state.progress.settled.get();
    if (state.progress.termination() == null
        && (fault.isLoss() || settled < state.acceptedTail())) {
      state.meter.onFault(Failure.at(state.name, settled, fault));
    }
    state.progress.terminate(fault);
    state.closing.close();
    state.epochs.stop(fault, /* dropWaits= */ false);
    closeAsync();
    scheduled.alert();
  }

  private long markTail(boolean isOwner) {
    long tail = state.acceptedTail();
    if (isSettled(tail)) {
      return tail;
    }
    state.marks.mark(tail - 1);
    // Under another thread the tail moves on, and the dispatcher may have passed the mark unseen.
    // Its horizon is then a later tail from within this call, where a range does end.
    return isOwner ? tail : Math.max(tail, state.submission.horizon());
  }

  private boolean isSettled(long position) {
    return state.progress.settled.get() >= position;
  }

  private Epoch epochOfNewEvent(Epoch latest, boolean isOwner) {
    Failure termination = state.termination();
    Epoch epoch = epochForThisThread(latest, isOwner);
    return termination == null ? epoch : state.epochs.failedThroughout(termination, epoch.sources);
  }

  private Epoch epochForThisThread(Epoch latest, boolean isOwner) {
    // Another thread's reset must not hide a failure from those whose work it skipped.
    Failure owed = state.sharedWriter == null ? null : state.sharedWriter.lastAdds.owed();
    if (owed != null && !owed.equals(latest.failure())) {
      WaitSources ofOwnWork = requireNonNull(state.sharedWriter).lastAdds.sources();
      return state.epochs.failedThroughout(owed, new WaitSources(ofOwnWork, latest.sources));
    }
    Epoch current = state.epochs.current();
    return isOwner && !current.isSeenByOwner() ? current : latest;
  }

  private void requireResettable() {
    Failure termination = state.termination();
    if (termination != null && termination.fault().isLoss()) {
      throw new IllegalStateException(
          state + " cannot be reset, since its device is lost: make a new executor",
          termination.collect(state.name));
    }
    if (!state.closing.isOpen()) {
      throw new IllegalStateException(
          state + " is closed, and cannot be reset: open another queue");
    }
  }
}
