package dev.fenceline.executor.core;

import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.MpscStack;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The fences on one hardware queue, in the order made.
 *
 * <p>The dispatcher reads a queue's tail, then takes in the posted claims, and gives that tail a
 * <em>claim count</em>: how many it has ranked so far. A command enqueued after a fence returned
 * can therefore only be under a tail whose count includes that fence. The tail may be submitted
 * once none of the claims in its count is in force. Later claims do not count, so fences starve
 * nobody; and the earliest claim in force can always be served, so they cannot deadlock.
 *
 * <p>A high queue looks only at the claims of high queues. A normal one looks at all. A queue that
 * has been lent high priority looks as a high one does, but its own claims rank as normal.
 *
 * <p>Any thread pushes to the two stacks, which pairs with {@link #takeIn}. The rest is for the
 * token's holder.
 */
final class Claims<C> {
  final MpscStack<Claim<C>> posted = new MpscStack<>();
  final MpscStack<WakeUp<C>> woken = new MpscStack<>();

  private final IntrusiveList<Claim<C>> unranked = new IntrusiveList<>();
  private final IntrusiveList<WakeUp<C>> waking = new IntrusiveList<>();

  /** Each normal queue's earliest claim, by rank. One that rests leaves as it reaches the front. */
  private final NavigableSet<Claim<C>> normal = new TreeSet<>();

  /** The same for the high queues. */
  private final NavigableSet<Claim<C>> high = new TreeSet<>();

  private long count;

  /** Ranks the posted claims, and returns the count for a tail that was read before this call. */
  long takeIn() {
    if (!posted.isEmpty() || !woken.isEmpty()) {
      takeInPosted();
    }
    return count;
  }

  private void takeInPosted() {
    posted.drainTo(unranked);
    for (Claim<C> claim = unranked.poll(); claim != null; claim = unranked.poll()) {
      if (!claim.isOver()) {
        claim.order = ++count;
        claim.scheduled.claims().add(claim);
      }
    }
    woken.drainTo(waking);
    for (WakeUp<C> wakeUp = waking.poll(); wakeUp != null; wakeUp = waking.poll()) {
      wakeUp.claims.wake();
    }
  }

  /** The earliest claim in force. */
  @Nullable Claim<C> barrier() {
    Claim<C> ofHigh = earliest(high);
    Claim<C> ofNormal = earliest(normal);
    return ofHigh != null && (ofNormal == null || ofHigh.order < ofNormal.order)
        ? ofHigh
        : ofNormal;
  }

  /** The earliest claim in force that a high queue has to respect. */
  @Nullable Claim<C> earliestHigh() {
    return earliest(high);
  }

  private @Nullable Claim<C> earliest(NavigableSet<Claim<C>> ranked) {
    while (!ranked.isEmpty()) {
      Claim<C> claim = ranked.first();
      if (claim.isOver()) {
        claim.scheduled.claims().wake();
      } else if (claim.scheduled.claims().tryRest()) {
        delist(claim);
      } else {
        return claim;
      }
    }
    return null;
  }

  /** How far the claims let a queue submit a tail with this claim count. */
  long allowance(ScheduledQueue<C> scheduled, long claimCount) {
    Claim<C> barrier = scheduled.high ? earliest(high) : barrier();
    if (barrier == null || barrier.order > claimCount) {
      return Long.MAX_VALUE;
    }
    return barrier.scheduled == scheduled ? barrier.point : 0;
  }

  void enlist(Claim<C> claim) {
    if (!claim.isListed) {
      claim.isListed = (claim.scheduled.isOpenedHigh ? high : normal).add(claim);
    }
  }

  void delist(Claim<C> claim) {
    if (claim.isListed) {
      claim.isListed = false;
      (claim.scheduled.isOpenedHigh ? high : normal).remove(claim);
    }
  }

  /** Asks that a queue's resting claims come into force again. */
  static final class WakeUp<C> extends Link {
    private final QueueClaims<C> claims;

    WakeUp(QueueClaims<C> claims) {
      this.claims = claims;
    }
  }
}
