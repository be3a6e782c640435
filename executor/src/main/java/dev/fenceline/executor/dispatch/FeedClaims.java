package dev.fenceline.executor.dispatch;

import dev.fenceline.executor.point.Leaf;
import java.util.ArrayDeque;

/**
 * One queue's claims, and their rest while the queue is held by a wait or a callback. For the
 * token's holder only.
 *
 * <p>A resting claim is out of the lane's list, so it costs other queues nothing. It is woken just
 * <em>before</em> the wait's source is seen to settle. A command enqueued by someone who has seen
 * that therefore finds the claim in force again.
 */
final class FeedClaims<C> {
  private final Feed<C> feed;
  private final Claims<C> lane;

  private final ArrayDeque<Claim<C>> pending = new ArrayDeque<>(1);
  private final Watch watch = new Watch(this::postWake);
  private boolean resting;

  FeedClaims(Feed<C> feed, Claims<C> lane) {
    this.feed = feed;
    this.lane = lane;
  }

  void add(Claim<C> claim) {
    pending.addLast(claim);
    wake(); // It may follow a cancel that has ended the hold.
  }

  /** Returns true if the queue is held, and its claims will be woken when that ends. */
  boolean tryRest() {
    Leaf source = feed.desk().submitter.heldBy();
    if (source != null && !resting) {
      resting = true;
      watch.start(source::whenSettling);
      source = feed.desk().submitter.heldBy(); // The source may have settled as the watch began.
    }
    return source != null;
  }

  /** Forgets the claims that are over, and wakes the others if the queue's hold has ended. */
  void afterTurn(boolean moved) {
    if (feed.anyClaimWithdrawn) {
      feed.anyClaimWithdrawn = false;
      pending.removeIf(this::forgetIfOver);
    }
    if (!resting || moved || pending.isEmpty() || feed.desk().submitter.heldBy() == null) {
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
    if (!pending.isEmpty()) {
      lane.enlist(pending.getFirst());
    }
  }

  private void postWake() {
    lane.woken.push(new Feed.Ticket<>(feed));
  }

  private boolean forgetIfOver(Claim<C> claim) {
    boolean over = claim.isOver();
    if (over) {
      lane.delist(claim);
    }
    return over;
  }
}
