package dev.fenceline.executor.dispatch;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.state.QueueSettings.Mode;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.queues.Link;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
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

  final QueueState<C> queue;
  final Lane<C> lane;
  final boolean high;

  // The token's holder's own.
  final Window window;
  final InFlight<C> inFlight;
  final Submitter<C> submitter;
  final Ticket<C> turn = new Ticket<>(this);
  final FeedClaims<C> claims;

  private final Ticket<C> arrival = new Ticket<>(this);
  private final Ticket<C> alert = new Ticket<>(this);

  /** A producer moves it from IDLE to ANNOUNCED, and the token's holder makes the other moves. */
  private final AtomicInteger bell = new AtomicInteger(IDLE);

  /** Set by any thread as it posts the alert, and cleared by the token's holder before it looks. */
  private final AtomicBoolean alerted = new AtomicBoolean();

  /** Set by the watchdog or a closing thread before its alert, and taken by the token's holder. */
  private final AtomicReference<@Nullable Halt> halt = new AtomicReference<>();

  public Feed(QueueState<C> queue, Lane<C> lane) {
    this.queue = queue;
    this.lane = lane;
    this.high = queue.settings.is(Mode.HIGH_PRIORITY);
    this.claims = new FeedClaims<>(this, lane.dispatcher.claims);
    this.window = new Window(queue.settings);
    this.inFlight = new InFlight<>(queue, lane, new Watch(this::alert));
    this.submitter = new Submitter<>(queue, lane, window, inFlight, new Watch(this::alert));
  }

  /** Whether a new slot would go unnoticed. */
  public boolean isIdle() {
    return bell.get() == IDLE;
  }

  /** A producer, after it has raised the tail. Wait-free, and allocates nothing. */
  public void announce() {
    if (!isIdle()) {
      return;
    }
    lane.posting.begin();
    if (bell.compareAndSet(IDLE, ANNOUNCED)) {
      lane.dispatcher.arrivals.add(arrival);
      lane.nudge();
    }
    lane.posting.end();
  }

  /** Any thread, after a change that may let slots settle without the device. */
  public void alert() {
    lane.posting.begin();
    if (!alerted.getAndSet(true)) {
      lane.dispatcher.alerts.push(alert);
    }
    lane.posting.end();
    lane.tidy();
  }

  /** Any thread. */
  public void halt(Halt order) {
    halt.set(order);
    alert();
  }

  /** What is on this queue's hardware queue, if a watchdog has that kept. */
  public @Nullable Manifest manifest() {
    return lane.manifest;
  }

  /** For tests of the bound on memory, while no thread holds the token. */
  public int rangesInFlight() {
    return inFlight.size();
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
    if (halt.get() != null) {
      requireNonNull(halt.getAndSet(null)).applyTo(queue);
    }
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
