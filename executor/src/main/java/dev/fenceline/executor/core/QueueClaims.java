package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Leaf;
import java.util.ArrayDeque;

/**
 * One queue's claims, and their rest while the queue is held by a wait or a callback. For the
 * token's holder only.
 *
 * <p>A resting claim is out of the scheduler's list, so it costs other queues nothing. It is woken
 * just <em>before</em> the wait's source is seen to settle. A command enqueued by someone who has
 * seen that therefore finds the claim in force again.
 */
final class QueueClaims<C> {
  private final ScheduledQueue<C> scheduled;
  private final Claims<C> all;

  private final ArrayDeque<Claim<C>> pending = new ArrayDeque<>(1);
  private final Watch watch = new Watch(this::postWake);
  private boolean resting;

  QueueClaims(ScheduledQueue<C> scheduled, Claims<C> all) {
    this.scheduled = scheduled;
    this.all = all;
  }

  void add(Claim<C> claim) {
    pending.addLast(claim);
    wake(); // It may follow a cancel that has ended the hold.
  }

  /** Returns true if the queue is held, and its claims will be woken when that ends. */
  boolean tryRest() {
    Leaf source = scheduled.heldBy();
    if (source != null && !resting) {
      resting = true;
      watch.start(source::whenSettling);
      source = scheduled.heldBy(); // The source may have settled as the watch began.
    }
    return source != null;
  }

  /** Forgets the claims that are over, and wakes the others if the queue's hold has ended. */
  void afterTurn(boolean moved) {
    if (scheduled.control.anyClaimWithdrawn) {
      scheduled.control.anyClaimWithdrawn = false;
      pending.removeIf(this::forgetIfOver);
    }
    if (!resting || moved || pending.isEmpty() || scheduled.heldBy() == null) {
      wake();
    }
  }

  /** Puts the earliest claim that is not over into the scheduler's list. */
  void wake() {
    resting = false;
    watch.stop();
    while (!pending.isEmpty() && forgetIfOver(pending.getFirst())) {
      pending.removeFirst();
    }
    if (!pending.isEmpty()) {
      all.enlist(pending.getFirst());
    }
  }

  private void postWake() {
    all.woken.push(new Claims.WakeUp<>(this));
  }

  private boolean forgetIfOver(Claim<C> claim) {
    boolean over = claim.isOver();
    if (over) {
      all.delist(claim);
    }
    return over;
  }
}
