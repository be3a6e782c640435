package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Link;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The calls on a queue that any thread may make. Those that concern the dispatcher post to it: this
 * object is the queue's node in the list of alerts.
 */
public final class QueueControl<C> extends Link implements Monitored {
  private static final VarHandle ALERTED =
      Handles.of(MethodHandles.lookup(), "alerted", boolean.class);
  private static final VarHandle CLOSED =
      Handles.of(MethodHandles.lookup(), "closed", boolean.class);
  private static final VarHandle FAILURE_REQUEST =
      Handles.of(MethodHandles.lookup(), "failureRequest", FailureRequest.class);

  public final QueueState<C> state;
  final Dispatcher<C> dispatcher;
  final ScheduledQueue<C> scheduled;

  /**
   * See {@link SlicedQueue#routeWait}. A shared queue's steps are out of sight until they are
   * unpacked.
   */
  final boolean defersWaits;

  /** Set by a withdrawing thread before its alert, and cleared by the token's holder. */
  volatile boolean anyClaimWithdrawn;

  /** Set by any thread as it posts the alert, and cleared by the token's holder before it looks. */
  @SuppressWarnings("unused")
  private volatile boolean alerted;

  /** Set by the first thread that closes the queue. */
  @SuppressWarnings("unused")
  private volatile boolean closed;

  /** Set by the watchdog or a closing thread before its alert, and taken by the token's holder. */
  private volatile @Nullable FailureRequest failureRequest;

  /** Written by any thread, after it has posted the claim. */
  private volatile @Nullable Claim<C> latestClaim;

  /** Null if it may be reset. Written by the opening thread, before a user has the queue. */
  private volatile @Nullable String whyNoReset;

  /** Set by the opening thread before it publishes the queue, and cleared by the token's holder. */
  private @Nullable Runnable onFinished;

  public QueueControl(QueueState<C> state, Dispatcher<C> dispatcher) {
    this.state = state;
    this.dispatcher = dispatcher;
    this.defersWaits =
        dispatcher instanceof HostRunner && state.settings.exclusive() && state.sharedRing == null;
    this.scheduled = dispatcher.schedule(this);
    state.ring.connect(scheduled);
  }

  /** The action runs once the queue is closed and has settled, and must not block. */
  public void whenFinished(Runnable action) {
    onFinished = action;
  }

  /** Makes each reset throw, with a message that ends in this reason and its remedy. */
  public void forbidReset(String why) {
    whyNoReset = why;
  }

  /** Call this after a change that may let slots settle without the device. */
  public void alert() {
    PostsInProgress postsInProgress = dispatcher.arrivals.postsInProgress;
    postsInProgress.begin();
    if (!(boolean) ALERTED.getAndSet(this, true)) {
      dispatcher.scheduler.alerts.push(this);
    }
    postsInProgress.end();
    dispatcher.tidyWithoutRecursing();
  }

  /** For a thread that is about to block on this queue. */
  public void dispatchSoon() {
    if (!state.ring.followed) {
      dispatcher.dispatchSoon(scheduled);
    }
  }

  @Override
  public void requestFailure(FailureRequest request) {
    failureRequest = request;
    alert();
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
    if (!defersWaits && state.directives.hasPending()) {
      // A wait can end the point with no command run, so another queue's must not hold it up.
      alert();
    }
    return new QueuePoint(state, position, epochOfNewEvent(latest.epoch, isOwner), failureCount);
  }

  /** Claims precedence for a point. Returns null if it has no need of any. */
  public @Nullable Claim<C> claim(QueuePoint point) {
    if (point.isSettled()) {
      return null;
    }
    Claim<C> last = latestClaim;
    // One claim for each point keeps their number within the queue's capacity.
    if (last != null && last.point == point.position && last.tryJoin()) {
      return last;
    }
    Claim<C> claim = new Claim<>(scheduled, point.position);
    dispatcher.scheduler.claims.posted.push(claim);
    latestClaim = claim;
    if (point.isSettled()) {
      alert(); // The settling may have missed the claim, and no further work need ever come.
    }
    return claim;
  }

  /**
   * The point at the end of what one call has added. It suits a directive, where a range ends
   * anyway.
   */
  public QueuePoint pointOf(Receipt receipt) {
    return new QueuePoint(state, receipt.end(), receipt.epoch(), receipt.failureCount());
  }

  @Override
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
    dispatchSoon();
    return Awaiter.await(point, deadline);
  }

  /** Fences, waits and throws any failure. A timeout or an interrupt withdraws the claim. */
  public boolean synchronize(Deadline deadline) throws InterruptedException {
    BlockingRules.enterSynchronize(deadline);
    long start = state.meter.beginSynchronize();
    if (state.owner.isCurrentThread() && !deadline.isImmediate() && state.meter.track == null) {
      OwnerSpin.spinBriefly(this, deadline);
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
      point.throwIfFailed(state.exceptions);
    }
    return complete;
  }

  /** Blocks until a point is consumed, and returns false at the deadline. */
  boolean awaitConsumed(QueuePoint point, Deadline deadline) throws InterruptedException {
    if (point.isConsumed() || deadline.isImmediate()) {
      return point.isConsumed();
    }
    BlockingRules.requireAhead(point, "awaitConsumed()", BlockingRules.IN_A_CALLBACK);
    dispatchSoon();
    return Awaiter.awaitStage(point, point::isConsumed, QueuePoint::whenConsumed, deadline);
  }

  /** Waits until all so far is consumed, and throws any failure among it that is known by then. */
  public boolean checkConsumed(Deadline deadline) throws InterruptedException {
    BlockingRules.enter(deadline, "awaitConsumed()", "give it a timeout of zero");
    QueuePoint point = record();
    boolean consumed = awaitConsumed(point, deadline);
    if (consumed) {
      point.throwIfFailed(state.exceptions);
    }
    return consumed;
  }

  /** Returns the failure that it cleared, or null if there was none. */
  public <X extends RuntimeException> @Nullable X reset(ExceptionFactory<X> exceptions) {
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
        alert(); // The dispatcher need no longer keep the queue reachable.
        return failure.collect(state.name, exceptions);
      }
    }
  }

  public void cancel() {
    cancel(Fault.ofCancel());
  }

  /** Whoever meets the cancelled queue is given that exception as the cause. */
  public void cancel(CancellationException reason) {
    cancel(Fault.known(FaultKind.CANCELLED, reason));
  }

  private void cancel(Fault fault) {
    try {
      state.epochs.stop(fault, /* dropWaits= */ true);
      Failure failure = state.newestEpoch().failure();
      if (failure != null
          && failure.fault() == fault
          && failure.position() < state.acceptedTail()) {
        state.meter.onFault(failure);
      }
      for (ChildQueue<C> child : state.childQueues()) {
        child.cancelAnyBatch(); // Now, since the alert may have to wait for the token's holder.
      }
    } finally {
      alert(); // Also if the heap is full, since the queue may have been stopped by then.
    }
  }

  /** Refuses further slots, and returns the final point. */
  public QueuePoint closeAsync() {
    state.closing.close();
    if (!(boolean) CLOSED.getAndSet(this, true)) {
      state.owner.wake();
      alert();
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
    alert();
  }

  @Override
  public String name() {
    return state.name;
  }

  @Override
  public Object identity() {
    return state.identity;
  }

  @Override
  public Placement placement() {
    return state.placement;
  }

  @Override
  public FutureCompleter futures() {
    return state.futures;
  }

  @Override
  public long settled() {
    return state.progress.settled.get();
  }

  @Override
  public long acceptedTail() {
    return state.acceptedTail();
  }

  @Override
  public boolean isComplete() {
    return state.tailPoint().isComplete();
  }

  @Override
  public boolean isFilled() {
    return state.isFilled();
  }

  @Override
  public boolean isStuck() {
    return state.isStuck();
  }

  @Override
  public boolean isPaused() {
    return state.isFarBehindWithFutures() && !state.hasWorkOnDevice();
  }

  @Override
  public boolean skips(long position) {
    return state.epochAt(position).skips(position);
  }

  @Override
  public Object newestEpoch() {
    return state.newestEpoch();
  }

  @Override
  public boolean mayHaveDirectives() {
    return state.sharedRing != null || state.directives.hasPending();
  }

  @Override
  public @Nullable Placed firstDirective() {
    Placed onDevice = state.deviceWait;
    return onDevice != null ? onDevice : state.directives.pending().findFirst().orElse(null);
  }

  @Override
  public List<Leaf> obstaclesTo(Placed placed) {
    List<Leaf> found = new ArrayList<>();
    Epoch epoch = state.epochAt(placed.position());
    placed.directive().obstacle(epoch, placed.position(), leaf -> !found.add(leaf));
    return found;
  }

  @Override
  public @Nullable EnqueueSite siteAt(long position) {
    return state.sites.at(position);
  }

  @Override
  public List<PendingBatches> pendingBatches() {
    return dispatcher.allPendingBatches();
  }

  @Override
  public Failure failureAt(long position, FaultKind kind, Throwable cause) {
    return Failure.at(state.name, position, Fault.of(kind, cause, siteAt(position)));
  }

  @Override
  public @Nullable Loans loans() {
    return scheduled.openLoans();
  }

  @Override
  public String toString() {
    return state.toString();
  }

  /** The token's holder only, before it visits the queue. */
  void onAlertTaken() {
    alerted = false;
    scheduled.readLoans();
    if (failureRequest != null) {
      ((FailureRequest) FAILURE_REQUEST.getAndSet(this, (FailureRequest) null)).applyTo(state);
    }
  }

  /** The token's holder only, once the queue is closed and has settled. It may call this again. */
  void finish() {
    Runnable action = onFinished;
    if (action != null) {
      onFinished = null;
      state.onFinished();
      action.run();
    }
  }

  private long markTail(boolean isOwner) {
    long tail = state.acceptedTail();
    if (isSettled(tail)) {
      return tail;
    }
    state.marks.mark(tail - 1);
    // Under another thread the tail moves on, and the dispatcher may have passed the mark unseen.
    // Its horizon is then a later tail from within this call, where a range does end.
    return isOwner ? tail : Math.max(tail, scheduled.horizon);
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
    Failure owed = state.sharedRing == null ? null : state.sharedRing.lastAdds.owed();
    if (owed != null && !owed.equals(latest.failure())) {
      WaitSources ofOwnWork = requireNonNull(state.sharedRing).lastAdds.sources();
      return state.epochs.failedThroughout(owed, new WaitSources(ofOwnWork, latest.sources));
    }
    Epoch current = state.epochs.current();
    return isOwner && !current.isSeenByOwner() ? current : latest;
  }

  private void requireResettable() {
    if (whyNoReset != null) {
      throw new IllegalStateException(state + " cannot be reset, since " + whyNoReset);
    }
    Failure termination = state.termination();
    if (termination != null && termination.fault().isLoss()) {
      throw new IllegalStateException(
          state + " cannot be reset, since its device is lost: make a new executor",
          termination.collect(state.name, state.exceptions));
    }
    if (!state.closing.isOpen()) {
      state.ring.revokePermit(); // The closing thread may not have got that far.
      throw new IllegalStateException(
          state + " is closed, and cannot be reset: open another queue");
    }
  }
}
