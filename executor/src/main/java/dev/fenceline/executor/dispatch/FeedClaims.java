package dev.fenceline.executor.dispatch;

import dev.fenceline.executor.point.Leaf;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One queue's claims, and their rest while the queue is held by a wait or a callback.
 *
 * <p>A resting claim is out of the lane's list, so it costs other queues nothing. It is woken just
 * <em>before</em> the wait's source is seen to settle. A command enqueued by someone who has seen
 * that therefore finds the claim in force again.
 */
final class FeedClaims<C> {
  final Feed<C> feed;

  private final Claims<C> lane;

  /** Written by any thread, after it has posted the claim. */
  private final AtomicReference<@Nullable Claim<C>> latest = new AtomicReference<>();

  /** Set by a withdrawing thread before its alert, and cleared by the token's holder. */
  private volatile boolean anyWithdrawn;

  // The token's holder's own.
  private final ArrayDeque<Claim<C>> pending = new ArrayDeque<>(1);
  private final Watch watch = new Watch(this::postWake);
  private boolean resting;

  FeedClaims(Feed<C> feed, Claims<C> lane) {
    this.feed = feed;
    this.lane = lane;
  }

  /** Any thread. One claim for each point keeps their number within the queue's capacity. */
  Claim<C> claim(long point) {
    Claim<C> last = latest.get();
    if (last != null && last.point == point && last.tryJoin()) {
      return last;
    }
    Claim<C> claim = new Claim<>(this, point);
    lane.posted.push(claim);
    latest.setRelease(claim);
    return claim;
  }

  /** Any thread. */
  void onWithdrawn() {
    anyWithdrawn = true;
    feed.alert();
  }

  void add(Claim<C> claim) {
    pending.addLast(claim);
    wake(); // It may follow a cancel that has ended the hold.
  }

  /** Returns true if the queue is held, and its claims will be woken when that ends. */
  boolean tryRest() {
    Leaf source = feed.submitter.heldBy();
    if (source != null && !resting) {
      resting = true;
      watch.start(source::whenSettling);
      source = feed.submitter.heldBy(); // The source may have settled as the watch began.
    }
    return source != null;
  }

  /** Forgets the claims that are over, and wakes the others if the queue's hold has ended. */
  void afterTurn(boolean moved) {
    if (anyWithdrawn) {
      anyWithdrawn = false;
      pending.removeIf(FeedClaims::forgetIfOver);
    }
    if (!resting || moved || pending.isEmpty() || feed.submitter.heldBy() == null) {
      wake();
    }
  }

  /** Puts the earliest claim that is not over into the lane's list. */
  void wake() {
    resting = false;
    watch.stop();
    while (!pending.isEmpty() && forgetIfOver(pending.getFirst())) {
      pending.removeFirst();
    }
    if (!pending.isEmpty() && !pending.getFirst().isChained()) {
      lane.enlist(pending.getFirst());
    }
  }

  private void postWake() {
    lane.woken.push(new Feed.Ticket<>(feed));
  }

  private static boolean forgetIfOver(Claim<?> claim) {
    boolean over = claim.isOver();
    if (over) {
      claim.unchain();
    }
    return over;
  }
}
