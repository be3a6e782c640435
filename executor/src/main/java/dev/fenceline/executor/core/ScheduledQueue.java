package dev.fenceline.executor.core;

import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Link;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A software queue's connection to its scheduler: how other threads get the dispatcher's attention.
 *
 * <p>While the dispatcher watches a queue, a new command needs no signal. To stop watching, it
 * stores IDLE, revokes the ring's permit and reads the tail again. Either it sees a racing command,
 * or that command's producer finds its permit gone and announces the queue.
 */
public final class ScheduledQueue<C> {
  private static final int IDLE = 0;
  private static final int ANNOUNCED = 1;
  private static final int WATCHED = 2;
  private static final VarHandle BELL = Handles.of(MethodHandles.lookup(), "bell", int.class);
  private static final VarHandle ALERTED =
      Handles.of(MethodHandles.lookup(), "alerted", boolean.class);
  private static final VarHandle FAILURE_REQUEST =
      Handles.of(MethodHandles.lookup(), "failureRequest", FailureRequest.class);
  private static final VarHandle LATEST_CLAIM =
      Handles.of(MethodHandles.lookup(), "latestClaim", Claim.class);

  final QueueState<C> queue;
  final HardwareQueueScheduler<C> scheduler;
  final boolean high;

  /** The token's holder's own. */
  private @Nullable DispatchState<C> dispatchState;

  /** Set by the opening thread before it publishes the queue, and cleared by the token's holder. */
  @SuppressWarnings({"unused", "FieldCanBeLocal"})
  private @Nullable Object keptReachable;

  /** Set and cleared as the field above is. */
  private @Nullable Runnable onFinished;

  private final Ticket<C> arrival = new Ticket<>(this);
  private final Ticket<C> alert = new Ticket<>(this);

  /** A producer moves it from IDLE to ANNOUNCED, and the token's holder makes the other moves. */
  private volatile int bell = IDLE;

  /** Set by any thread as it posts the alert, and cleared by the token's holder before it looks. */
  @SuppressWarnings("unused")
  private volatile boolean alerted;

  /** Set by the watchdog or a closing thread before its alert, and taken by the token's holder. */
  private volatile @Nullable FailureRequest failureRequest;

  /** Written by any thread, after it has posted the claim. */
  private volatile @Nullable Claim<C> latestClaim;

  /** Set by a withdrawing thread before its alert, and cleared by the token's holder. */
  volatile boolean anyClaimWithdrawn;

  public ScheduledQueue(QueueState<C> queue, HardwareQueueScheduler<C> scheduler) {
    this.queue = queue;
    this.scheduler = scheduler;
    this.high = queue.settings.is(Mode.HIGH_PRIORITY);
  }

  /**
   * The handle stays reachable while this object is, until the queue has finished. The action runs
   * once the queue is closed and has settled, and must not block.
   */
  public void register(Object handle, Runnable whenFinished) {
    keptReachable = handle;
    onFinished = whenFinished;
  }

  /** See {@link Deferral}. A shared queue's steps are out of sight until they are unpacked. */
  public boolean mayDeferWaits() {
    return scheduler.selfDispatch && queue.placement.exclusive() && queue.sharedWriter == null;
  }

  /**
   * Whether its ranges are slices: see {@link TimeSlicer}. An exclusive queue has nobody to yield
   * to.
   */
  boolean isSliced() {
    return scheduler.slicesTime && !queue.placement.exclusive();
  }

  public Posting posting() {
    return scheduler.posting;
  }

  /** Whether a new slot would go unnoticed. */
  public boolean isIdle() {
    return bell == IDLE;
  }

  /** A producer, after it has raised the tail. Wait-free, and allocates nothing. */
  public void announce() {
    if (!isIdle()) {
      return;
    }
    scheduler.posting.begin();
    if (BELL.compareAndSet(this, IDLE, ANNOUNCED)) {
      scheduler.dispatcher.arrivals.add(arrival);
      scheduler.dispatcher.slicer.requestYield();
      scheduler.requestDispatch();
    }
    scheduler.posting.end();
  }

  /** Any thread, after a change that may let slots settle without the device. */
  public void alert() {
    scheduler.posting.begin();
    if (!(boolean) ALERTED.getAndSet(this, true)) {
      scheduler.dispatcher.alerts.push(alert);
    }
    scheduler.posting.end();
    scheduler.tidyWithoutRecursing();
  }

  /** Any thread. */
  public void requestFailure(FailureRequest request) {
    failureRequest = request;
    alert();
  }

  /** What is on this queue's hardware queue, if a watchdog has that kept. */
  public @Nullable PendingBatches pendingBatches() {
    return scheduler.pendingBatches;
  }

  /** For tests of the bound on memory, while no thread holds the token. */
  public int rangesInFlight() {
    return dispatchState().inFlight.size();
  }

  /** For a thread that is about to block on this queue. */
  public void dispatchSoon() {
    scheduler.dispatchSoon(this);
  }

  /** Any thread: whether a device thread is idle, or is watching this queue as a lone sender. */
  public boolean hasTheDeviceToItself() {
    return scheduler.attention.follows(queue) || scheduler.isDeviceThreadIdle();
  }

  /** Any thread: whether a device thread that may have been asleep has yet to notice this queue. */
  public boolean awaitsWakeUp() {
    return bell == ANNOUNCED && scheduler.isDeviceThreadIdle();
  }

  /** Any thread. Claims precedence for the slots before a point, until the claim is withdrawn. */
  public Claim<C> claim(long point) {
    Claim<C> last = latestClaim;
    // One claim for each point keeps their number within the queue's capacity.
    if (last != null && last.point == point && last.tryJoin()) {
      return last;
    }
    Claim<C> claim = new Claim<>(this, point);
    scheduler.dispatcher.claims.posted.push(claim);
    LATEST_CLAIM.setRelease(this, claim);
    return claim;
  }

  /** The token's holder only. */
  DispatchState<C> dispatchState() {
    if (dispatchState == null) {
      dispatchState = new DispatchState<>(this);
    }
    return dispatchState;
  }

  /**
   * The token's holder only, once the queue has finished: drops what its events would otherwise
   * keep.
   */
  void finish() {
    dispatchState = null;
    keptReachable = null;
    Runnable action = onFinished;
    if (action != null) {
      onFinished = null;
      queue.onFinished();
      action.run();
    }
  }

  void onArrivalTaken() {
    bell = WATCHED;
  }

  void onAlertTaken() {
    alerted = false;
    if (failureRequest != null) {
      ((FailureRequest) FAILURE_REQUEST.getAndSet(this, (FailureRequest) null)).applyTo(queue);
    }
  }

  /** Returns false if a slot was added meanwhile, whose producer may not have announced it. */
  boolean tryStopWatching() {
    BELL.compareAndSet(this, WATCHED, IDLE);
    queue.writer.revokePermit();
    return queue.fetchTail() == dispatchState().submitter.position();
  }

  /** A queue's place in one list. */
  static final class Ticket<C> extends Link {
    final ScheduledQueue<C> scheduled;

    Ticket(ScheduledQueue<C> scheduled) {
      this.scheduled = scheduled;
    }
  }
}
