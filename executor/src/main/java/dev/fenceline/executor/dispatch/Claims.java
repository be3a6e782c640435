package dev.fenceline.executor.dispatch;

import dev.fenceline.executor.state.QueueState;
import dev.fenceline.queues.Chain;
import dev.fenceline.queues.Pile;
import org.jspecify.annotations.Nullable;

/**
 * The fences on one hardware queue, in the order made.
 *
 * <p>The dispatcher reads a queue's tail, then takes in the posted claims, and stamps that tail
 * with how many it has ranked so far. A command enqueued after a fence returned can therefore only
 * be under a tail whose stamp includes that fence. The tail may be submitted once none of the
 * claims in its stamp is in force. Later claims do not count, so fences starve nobody; and the
 * earliest claim in force can always be served, so they cannot deadlock.
 *
 * <p>All but {@link #post} is for the token's holder.
 */
final class Claims<C> {
  private final Pile<Claim<C>> posted = new Pile<>();
  private final Chain<Claim<C>> unranked = new Chain<>();
  private final Chain<Claim<C>> ranked = new Chain<>();
  private long count;

  /** Any thread. Its compare-and-set pairs with the load in {@link #takeIn}. */
  void post(Claim<C> claim) {
    posted.push(claim);
  }

  /** Ranks the posted claims, and returns the stamp for a tail that was read before this call. */
  long takeIn() {
    posted.drainTo(unranked);
    for (Claim<C> claim = unranked.poll(); claim != null; claim = unranked.poll()) {
      if (!claim.isServed()) {
        claim.order = ++count;
        ranked.addLast(claim);
        claim.feed.claims.addLast(claim);
      }
    }
    return count;
  }

  /** The earliest claim in force. */
  @Nullable Claim<C> barrier() {
    Claim<C> claim = ranked.first();
    while (claim != null && !claim.isInForce()) {
      claim = ranked.after(claim);
    }
    return claim;
  }

  /** How far the claims let a queue submit a tail with this stamp. */
  long allowance(QueueState<C> queue, long stamp) {
    Claim<C> barrier = barrier();
    if (barrier == null || barrier.order > stamp) {
      return Long.MAX_VALUE;
    }
    return barrier.feed.queue == queue ? barrier.point : 0;
  }

  void forgetServed(Feed<C> feed) {
    while (!feed.claims.isEmpty() && feed.claims.getFirst().isServed()) {
      feed.claims.removeFirst().unchain();
    }
  }
}
