package dev.fenceline.executor.dispatch;

import dev.fenceline.executor.failure.Ledger;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.queues.Link;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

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

  final QueueState<C> queue;
  final Lane<C> lane;

  // The token's holder's own.
  final Window window;
  final InFlight<C> inFlight;
  final Submitter<C> submitter;
  final Ticket<C> turn = new Ticket<>(this);
  final FeedClaims<C> claims;

  private final Ticket<C> arrival = new Ticket<>(this);
  private final Ticket<C> alert = new Ticket<>(this);

  /** The owner moves it from IDLE to ANNOUNCED, and the token's holder makes the other moves. */
  private final AtomicInteger bell = new AtomicInteger(IDLE);

  /** Set by any thread as it posts the alert, and cleared by the token's holder before it looks. */
  private final AtomicBoolean alerted = new AtomicBoolean();

  public Feed(QueueState<C> queue, Lane<C> lane, int maxInFlight) {
    this.queue = queue;
    this.lane = lane;
    this.claims = new FeedClaims<>(this, lane.dispatcher.claims);
    this.window = new Window(maxInFlight, queue.placement.exclusive());
    this.inFlight = new InFlight<>(queue, lane, new Watch(this::alert));
    this.submitter = new Submitter<>(queue, lane, window, inFlight, new Watch(this::alert));
  }

  /** Whether a new slot would go unnoticed. */
  public boolean isIdle() {
    return bell.get() == IDLE;
  }

  /** The owner only, after it has raised the tail. Wait-free, and allocates nothing. */
  public void announce() {
    if (isIdle()) {
      bell.set(ANNOUNCED);
      lane.dispatcher.arrivals.add(arrival);
      lane.nudge();
    }
  }

  /** Any thread, after a change that may let slots settle without the device. */
  public void alert() {
    if (!alerted.getAndSet(true)) {
      lane.dispatcher.alerts.push(alert);
    }
    lane.tidy();
  }

  /** Where this queue's failures are filed. */
  public Ledger ledger() {
    return lane.context.ledger();
  }

  /** For a thread that is about to block on this queue. */
  public void hurry() {
    lane.hurry(this);
  }

  /** Any thread. Claims precedence for the slots before a point, until the claim is withdrawn. */
  public Claim<C> claim(long point) {
    return claims.claim(point);
  }

  void onArrivalTaken() {
    bell.set(WATCHED);
  }

  void onAlertTaken() {
    alerted.set(false);
  }

  /** Returns false if a slot was added meanwhile, whose producer may not have announced it. */
  boolean tryStopWatching() {
    bell.compareAndSet(WATCHED, IDLE);
    queue.writer.revokePermit();
    return queue.acceptedTail() == submitter.position();
  }

  /** A feed's place in one list. */
  static final class Ticket<C> extends Link {
    final Feed<C> feed;

    Ticket(Feed<C> feed) {
      this.feed = feed;
    }
  }
}
