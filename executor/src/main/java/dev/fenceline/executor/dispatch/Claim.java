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

  /** Updated by any thread. At zero the claim keeps its rank, and holds nobody back. */
  private volatile long holders = 1;

  Claim(Feed<C> feed, long point) {
    this.feed = feed;
    this.point = point;
  }

  /** Undoes one {@link Feed#claim}. */
  public void withdraw() {
    if ((long) HOLDERS.getAndAdd(this, -1L) == 1) {
      feed.lane.nudge();
    }
  }

  void join() {
    long unused = (long) HOLDERS.getAndAdd(this, 1L);
  }

  boolean isServed() {
    return feed.submitter.position() >= point;
  }

  boolean isInForce() {
    return holders > 0 && !isServed() && !feed.submitter.isHeld();
  }
}
