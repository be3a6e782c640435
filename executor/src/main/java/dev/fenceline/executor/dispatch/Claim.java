package dev.fenceline.executor.dispatch;

import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Link;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A fence's claim to precedence for the slots of one queue before one point. */
public final class Claim<C> extends Link {
  private static final VarHandle HOLDERS =
      Handles.of(MethodHandles.lookup(), "holders", long.class);

  final Feed<C> feed;
  final long point;

  /** Its rank among the lane's claims. The token's holder's own. */
  long order;

  /** Whether it is in the lane's list. The token's holder's own. */
  boolean isListed;

  /** Updated by any thread. Once at zero it stays there. */
  private volatile long holders = 1;

  Claim(Feed<C> feed, long point) {
    this.feed = feed;
    this.point = point;
  }

  /** Undoes one {@link Feed#claim}. */
  public void withdraw() {
    if ((long) HOLDERS.getAndAdd(this, -1L) == 1) {
      feed.anyClaimWithdrawn = true;
      feed.alert();
    }
  }

  boolean tryJoin() {
    for (long seen = holders; seen > 0; seen = holders) {
      if (HOLDERS.compareAndSet(this, seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  /** For the token's holder: whether the claim has been served or withdrawn. */
  boolean isOver() {
    return holders == 0 || feed.desk().submitter.committed() >= point;
  }
}
