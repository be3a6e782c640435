package dev.fenceline.executor.dispatch;

import dev.fenceline.executor.state.QueueSettings.Mode;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Link;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A software queue's connection to its lane: how other threads get the dispatcher's attention.
 *
 * <p>While the dispatcher watches a feed, a new command needs no signal. To stop watching, it
 * stores IDLE, revokes the ring's permit and reads the tail again. Either it sees a racing command,
 * or that command's producer finds its permit gone and announces the feed.
 */
public final class Feed<C> {
  private static final int IDLE = 0;
  private static final int ANNOUNCED = 1;
  private static final int WATCHED = 2;
  private static final VarHandle BELL = Handles.of(MethodHandles.lookup(), "bell", int.class);
  private static final VarHandle ALERTED =
      Handles.of(MethodHandles.lookup(), "alerted", boolean.class);
  private static final VarHandle HALT = Handles.of(MethodHandles.lookup(), "halt", Halt.class);
  private static final VarHandle LATEST_CLAIM =
      Handles.of(MethodHandles.lookup(), "latestClaim", Claim.class);

  final QueueState<C> queue;
  final Lane<C> lane;
  final boolean high;

  /** The token's holder's own. */
  private @Nullable Desk<C> desk;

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
  private volatile @Nullable Halt halt;

  /** Written by any thread, after it has posted the claim. */
  private volatile @Nullable Claim<C> latestClaim;

  /** Set by a withdrawing thread before its alert, and cleared by the token's holder. */
  volatile boolean anyClaimWithdrawn;

  public Feed(QueueState<C> queue, Lane<C> lane) {
    this.queue = queue;
    this.lane = lane;
    this.high = queue.settings.is(Mode.HIGH_PRIORITY);
  }

  /**
   * The handle stays reachable while this feed is, until the queue has finished. The action runs
   * once the queue is closed and has settled, and must not block.
   */
  public void register(Object handle, Runnable whenFinished) {
    keptReachable = handle;
    onFinished = whenFinished;
  }

  /** See {@link Deferral}. A shared queue's steps are out of sight until they are unpacked. */
  public boolean mayDeferWaits() {
    return lane.selfDispatch && queue.placement.exclusive() && queue.sharedWriter == null;
  }

  /**
   * Whether its ranges are slices: see {@link TimeSlicer}. An exclusive queue has nobody to yield
   * to.
   */
  boolean isSliced() {
    return lane.slicesTime && !queue.placement.exclusive();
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
    lane.posting.begin();
    if (BELL.compareAndSet(this, IDLE, ANNOUNCED)) {
      lane.dispatcher.arrivals.add(arrival);
      lane.dispatcher.slicer.requestYield();
      lane.nudge();
    }
    lane.posting.end();
  }

  /** Any thread, after a change that may let slots settle without the device. */
  public void alert() {
    lane.posting.begin();
    if (!(boolean) ALERTED.getAndSet(this, true)) {
      lane.dispatcher.alerts.push(alert);
    }
    lane.posting.end();
    lane.tidyWithoutRecursing();
  }

  /** Any thread. */
  public void halt(Halt order) {
    halt = order;
    alert();
  }

  /** What is on this queue's hardware queue, if a watchdog has that kept. */
  public @Nullable Manifest manifest() {
    return lane.manifest;
  }

  /** For tests of the bound on memory, while no thread holds the token. */
  public int rangesInFlight() {
    return desk().inFlight.size();
  }

  /** For a thread that is about to block on this queue. */
  public void hurry() {
    lane.hurry(this);
  }

  /** Any thread: whether a device thread that may have been asleep has yet to notice this queue. */
  public boolean awaitsWakeUp() {
    return bell == ANNOUNCED && lane.isDeviceThreadIdle();
  }

  /** Any thread. Claims precedence for the slots before a point, until the claim is withdrawn. */
  public Claim<C> claim(long point) {
    Claim<C> last = latestClaim;
    // One claim for each point keeps their number within the queue's capacity.
    if (last != null && last.point == point && last.tryJoin()) {
      return last;
    }
    Claim<C> claim = new Claim<>(this, point);
    lane.dispatcher.claims.posted.push(claim);
    LATEST_CLAIM.setRelease(this, claim);
    return claim;
  }

  /** The token's holder only. */
  Desk<C> desk() {
    if (desk == null) {
      desk = new Desk<>(this);
    }
    return desk;
  }

  /**
   * The token's holder only, once the queue has finished: drops what its events would otherwise
   * keep.
   */
  void finish() {
    desk = null;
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
    if (halt != null) {
      ((Halt) HALT.getAndSet(this, (Halt) null)).applyTo(queue);
    }
  }

  /** Returns false if a slot was added meanwhile, whose producer may not have announced it. */
  boolean tryStopWatching() {
    BELL.compareAndSet(this, WATCHED, IDLE);
    queue.writer.revokePermit();
    return queue.fetchTail() == desk().submitter.position();
  }

  /** A feed's place in one list. */
  static final class Ticket<C> extends Link {
    final Feed<C> feed;

    Ticket(Feed<C> feed) {
      this.feed = feed;
    }
  }
}
