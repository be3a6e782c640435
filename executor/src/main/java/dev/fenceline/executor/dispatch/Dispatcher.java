package dev.fenceline.executor.dispatch;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.dispatch.Feed.Ticket;
import dev.fenceline.queues.Chain;
import dev.fenceline.queues.Inbox;
import dev.fenceline.queues.Pile;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Gives the queues of one lane their turns. It keeps lists of only those that can use a turn, so an
 * idle queue, a held one, or one that is out of credit costs nothing. Other threads post to its
 * lock-free lists; all the methods are for the token's holder.
 */
final class Dispatcher<C> {
  /**
   * How long to leave a producer alone after catching up with it. Reading its tail more often
   * steals that cache line at every enqueue. A thread that waits cuts the delay short.
   */
  private static final long LINGER_NANOS = 2_000;

  final Inbox<Ticket<C>> arrivals = new Inbox<>();
  final Pile<Ticket<C>> alerts = new Pile<>();
  final Claims<C> claims = new Claims<>();
  final Returns<C> returns;

  private final Chain<Ticket<C>> alerted = new Chain<>();
  private final Chain<Ticket<C>> ready = new Chain<>();
  private final Chain<Ticket<C>> round = new Chain<>();

  /** Queues whose credit has come back. They go behind those that arrived meanwhile. */
  private final Chain<Ticket<C>> recharged = new Chain<>();

  private final Consumer<Feed<C>> onReturn = this::onReturn;

  /** Whether the current dispatch has done anything that another could build on. */
  private boolean stirred;

  /** Whether it has left commands that it knows of. */
  private boolean backlog;

  Dispatcher(LongSupplier clock) {
    returns = new Returns<>(clock);
  }

  /** Does all that needs no device. Returns whether a dispatch could do more. */
  boolean tidy() {
    returns.takeIn(onReturn);
    for (Ticket<C> arrival = arrivals.poll(); arrival != null; arrival = arrivals.poll()) {
      arrival.feed.onArrivalTaken();
      enlist(arrival.feed, ready);
    }
    alerts.drainTo(alerted);
    for (Ticket<C> alert = alerted.poll(); alert != null; alert = alerted.poll()) {
      alert.feed.onAlertTaken();
      claims.takeIn();
      alert.feed.inFlight.retire();
      visit(alert.feed, false);
    }
    return !ready.isEmpty() || !recharged.isEmpty();
  }

  /** Gives each ready queue one turn. Returns nanoseconds until the next dispatch is needed. */
  long dispatch() {
    tidy();
    round.takeAll(ready);
    round.takeAll(recharged);
    stirred = false;
    backlog = false;
    boolean claimInTheWay = false;
    for (Ticket<C> turn = round.first(); turn != null; turn = round.first()) {
      turn.unchain();
      long before = turn.feed.submitter.position();
      Stop stop = visit(turn.feed, true);
      claimInTheWay |= stop == Stop.BEHIND_CLAIM;
      if (stop == Stop.DEVICE_FULL) {
        resumeRoundLater(turn, turn.feed.submitter.position() == before);
        claimInTheWay = false;
      }
    }
    if (claimInTheWay) {
      serveClaims();
    }
    if (!stirred) {
      return HardwareQueue.NEVER;
    }
    return backlog ? 0 : LINGER_NANOS;
  }

  /** Submits one queue's commands, as far as claims and credit allow, and no other's. */
  long dispatchOnly(Feed<C> feed) {
    tidy();
    visit(feed, true);
    return 0;
  }

  /** Those that missed their turn go first next time, so a small device starves nobody. */
  private void resumeRoundLater(Ticket<C> refused, boolean missedItsTurn) {
    if (missedItsTurn) {
      refused.unchain();
      round.addFirst(refused);
    }
    round.takeAll(ready);
    ready.takeAll(round);
  }

  /** Serves claims in their own order, which would otherwise take a whole round for each. */
  private void serveClaims() {
    Claim<C> served = null;
    for (Claim<C> claim = claims.barrier();
        claim != null && claim != served;
        claim = claims.barrier()) {
      visit(claim.owner.feed, true);
      served = claim;
    }
  }

  private void onReturn(Feed<C> feed) {
    if (feed.submitter.canAdvanceAlone()) {
      visit(feed, false);
    } else if (feed.submitter.lastStop() == Stop.NO_CREDIT) {
      enlist(feed, recharged);
    }
  }

  private Stop visit(Feed<C> feed, boolean maySubmit) {
    Submitter<C> submitter = feed.submitter;
    long before = submitter.position();
    boolean wasHeld = submitter.lastStop() == Stop.HELD;
    Stop stop = submitter.advance(feed, maySubmit);
    boolean moved = submitter.position() != before;
    stirred |= moved || (stop == Stop.HELD && !wasHeld);
    backlog |= stop != Stop.CAUGHT_UP && stop != Stop.HELD;
    feed.claims.afterTurn(moved);

    boolean wantsTurn =
        switch (stop) {
          case HELD, NO_CREDIT -> false; // An alert or a returned range brings it back.
          case BEHIND_CLAIM, DEVICE_FULL, NEEDS_DEVICE -> true;
          case CAUGHT_UP -> (moved && maySubmit) || mustKeepWatching(feed);
        };
    if (wantsTurn) {
      enlist(feed, ready);
    } else {
      feed.turn.unchain();
    }
    return stop;
  }

  private boolean mustKeepWatching(Feed<C> feed) {
    boolean raced = !feed.tryStopWatching();
    stirred |= raced;
    return raced;
  }

  private void enlist(Feed<C> feed, Chain<Ticket<C>> list) {
    if (!feed.turn.isChained()) {
      list.addLast(feed.turn);
    }
  }
}
