package dev.fenceline.executor.core;

import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Link;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A fence's claim to precedence for the slots of one queue before one point. */
public final class Claim<C> extends Link implements Comparable<Claim<C>> {
  private static final VarHandle HOLDERS =
      Handles.of(MethodHandles.lookup(), "holders", long.class);

  final ScheduledQueue<C> scheduled;
  final long point;

  /** Its rank among the scheduler's claims. The token's holder's own. */
  long order;

  /** Whether it is in the scheduler's list. The token's holder's own. */
  boolean isListed;

  /** Updated by any thread. Once at zero it stays there. */
  private volatile long holders = 1;

  Claim(ScheduledQueue<C> scheduled, long point) {
    this.scheduled = scheduled;
    this.point = point;
  }

  /** Undoes one {@link QueueControl#claim}. */
  public void withdraw() {
    if ((long) HOLDERS.getAndAdd(this, -1L) == 1) {
      scheduled.control.anyClaimWithdrawn = true;
      scheduled.control.alert();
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
    return holders == 0 || scheduled.committed() >= point;
  }

  /** Claims are sorted by their rank. */
  @Override
  public int compareTo(Claim<C> other) {
    return Long.compare(order, other.order);
  }
}
