package dev.fenceline.executor.dispatch;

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
 * <p>A high queue looks only at the claims of high queues. A normal one looks at all.
 *
 * <p>Any thread pushes to the two piles, which pairs with {@link #takeIn}. The rest is for the
 * token's holder.
 */
final class Claims<C> {
  final Pile<Claim<C>> posted = new Pile<>();
  final Pile<Feed.Ticket<C>> woken = new Pile<>();

  private final Chain<Claim<C>> unranked = new Chain<>();
  private final Chain<Feed.Ticket<C>> waking = new Chain<>();

  /** Each normal queue's earliest claim, by rank. One that rests leaves as it reaches the front. */
  private final Chain<Claim<C>> normal = new Chain<>();

  /** The same for the high queues. */
  private final Chain<Claim<C>> high = new Chain<>();

  private long count;

  /** Ranks the posted claims, and returns the stamp for a tail that was read before this call. */
  long takeIn() {
    posted.drainTo(unranked);
    for (Claim<C> claim = unranked.poll(); claim != null; claim = unranked.poll()) {
      if (!claim.isOver()) {
        claim.order = ++count;

        claim.feed.desk().claims.add(claim);
      }
    }
    woken.drainTo(waking);
    for (Feed.Ticket<C> ticket = waking.poll(); ticket != null; ticket = waking.poll()) {
      ticket.feed.desk().claims.wake();
    }
    return count;
  }

  /** The earliest claim in force. */
  @Nullable Claim<C> barrier() {
    Claim<C> ofHigh = earliest(high);
    Claim<C> ofNormal = earliest(normal);
    return ofHigh != null && (ofNormal == null || ofHigh.order < ofNormal.order)
        ? ofHigh
        : ofNormal;
  }

  private @Nullable Claim<C> earliest(Chain<Claim<C>> ranked) {
    for (Claim<C> claim = ranked.first(); claim != null; claim = ranked.first()) {
      if (claim.isOver()) {
        claim.feed.desk().claims.wake();
      } else if (claim.feed.desk().claims.tryRest()) {
        claim.unchain();
      } else {
        return claim;
      }
    }
    return null;
  }

  /** How far the claims let a feed submit a tail with this stamp. */
  long allowance(Feed<C> feed, long stamp) {
    Claim<C> barrier = feed.high ? earliest(high) : barrier();
    if (barrier == null || barrier.order > stamp) {
      return Long.MAX_VALUE;
    }
    return barrier.feed == feed ? barrier.point : 0;
  }

  void enlist(Claim<C> claim) {
    (claim.feed.high ? high : normal).addInOrder(claim, other -> other.order);
  }
}
