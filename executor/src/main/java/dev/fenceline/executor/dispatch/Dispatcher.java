package dev.fenceline.executor.dispatch;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.dispatch.Feed.Ticket;
import dev.fenceline.executor.point.Point;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.executor.state.Wait;
import dev.fenceline.queues.Chain;
import dev.fenceline.queues.Inbox;
import dev.fenceline.queues.Pile;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives the queues of one lane their turns. It keeps lists of only those that can use a turn, so an
 * idle queue, a held one, one that is out of credit and one that is behind a claim cost nothing.
 * Other threads post to its lock-free lists; all the methods are for the token's holder.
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
  final Shares shares;
  final TimeSlicer<C> slicer;

  private final Chain<Ticket<C>> alerted = new Chain<>();

  /**
   * Keeps the queues with work or a failure reachable, since the executor lists its queues weakly.
   */
  private final Chain<Ticket<C>> retained = new Chain<>();

  private final Rota<C> high = new Rota<>();
  private final Rota<C> normal = new Rota<>();
  private final BlockedQueues<C> blocked = new BlockedQueues<>(claims, this::enlist);

  private final Consumer<Feed<C>> onReturn = this::onReturn;

  /** Whether the current dispatch has done anything that another could build on. */
  private boolean stirred;

  /** Whether it has left commands that it knows of. */
  private boolean backlog;

  /** How many slots it has dealt with, and whose the last were. */
  private long slotsMoved;

  private @Nullable QueueState<C> lastMoved;

  /** The source of the wait that it has deferred, if any. */
  @Nullable Point deferredSource;

  Dispatcher(LongSupplier clock, boolean inOrder) {
    slicer = new TimeSlicer<>(clock);
    returns = new Returns<>(clock, slicer);
    shares = new Shares(inOrder);
  }

  /** Does all that needs no device. Returns whether a dispatch could do more. */
  boolean tidy() {
    returns.takeIn(onReturn);
    for (Ticket<C> arrival = arrivals.poll(); arrival != null; arrival = arrivals.poll()) {
      arrival.feed.onArrivalTaken();
      enlist(arrival.feed);
    }
    alerts.drainTo(alerted);
    for (Ticket<C> alert = alerted.poll(); alert != null; alert = alerted.poll()) {
      alert.feed.onAlertTaken();
      claims.takeIn();
      alert.feed.desk().inFlight.retire();
      visit(alert.feed, false);
    }
    blocked.releaseAllowed();
    publishUrgency();
    return !normal.isEmpty() || !high.isEmpty() || !blocked.isEmpty();
  }

  /** Gives each ready queue one turn. Returns nanoseconds until the next dispatch is needed. */
  long dispatch() {
    tidy();
    stirred = false;
    backlog = false;

    slotsMoved = 0;
    lastMoved = null;
    deferredSource = null;

    if (payNormalItsShare() && play(high) && play(normal) && !blocked.isEmpty()) {
      serveClaims();
    }
    backlog |= !blocked.isEmpty();
    publishUrgency();
    if (!stirred) {
      return HardwareQueue.NEVER;
    }
    if (backlog) {
      return 0;
    }
    return deferredSource == null ? LINGER_NANOS : Deferral.NANOS;
  }

  /**
   * After a dispatch: the queue that it found just one slot in, if it found nothing else. Such a
   * producer is likely to wait for each command, and loses little if its tail is watched.
   */
  @Nullable QueueState<C> loneSender() {
    return slotsMoved == 1 && !backlog ? lastMoved : null;
  }

  /** After a dispatch and some tidies: whether another would submit more. */
  boolean hasLeftCommands() {
    return stirred && backlog;
  }

  /** After the same: whether they did anything, or a queue has arrived that they did not see. */
  boolean hasNews() {
    return stirred || !arrivals.isEmpty();
  }

  /** Submits one queue's commands, as far as claims and credit allow, and no other's. */
  long dispatchOnly(Feed<C> feed) {
    tidy();
    visit(feed, true);
    return 0;
  }

  /** Returns false if the device was full. */
  private boolean payNormalItsShare() {
    shares.highIsYielding = shares.isNormalDue() && !high.isEmpty();
    boolean hasRoom = !shares.highIsYielding || play(normal);
    shares.highIsYielding = false;
    return hasRoom;
  }

  /** Plays one round, and returns false if the device was full. */
  private boolean play(Rota<C> rota) {
    rota.beginRound();
    for (Feed<C> feed = rota.next(); feed != null; feed = rota.next()) {
      long before = feed.desk().submitter.progress();
      Stop stop = visit(feed, true);

      if (stop == Stop.DEVICE_FULL || stop == Stop.OUTRANKED) {
        rota.resumeLater(feed, feed.desk().submitter.progress() == before);
        return stop != Stop.DEVICE_FULL;
      }
    }
    return true;
  }

  /** Serves claims in their own order, which would otherwise take a whole round for each. */
  private void serveClaims() {
    Claim<C> served = null;
    for (Claim<C> claim = claims.barrier();
        claim != null && claim != served;
        claim = claims.barrier()) {
      visit(claim.feed, true);
      served = claim;
    }
  }

  private void onReturn(Feed<C> feed) {
    Desk<C> desk = feed.desk();
    retainIfNeeded(feed);
    if (desk.submitter.canAdvanceAlone() || isWatchedBesideOthers(feed)) {
      visit(feed, false);
    } else if (desk.submitter.lastStop() == Stop.NO_CREDIT || desk.submitter.hasPausedSlice()) {
      rotaOf(feed).enlistRecharged(feed);
      slicer.setWaiting(feed, true);
    } else if (desk.submitter.lastStop() == Stop.CAUGHT_UP) {
      desk.hasHadATurn = false; // Its next commands will come with no arrival.
    }
    if (feed.isSliced() && desk.turn.isChained()) {
      desk.turn.unchain(); // It goes behind the queues that came during its slice.
      rotaOf(feed).enlistRecharged(feed);
    }
  }

  /** Such a queue counts as urgent until a visit shows whether it is idle or has a backlog. */
  private boolean isWatchedBesideOthers(Feed<C> feed) {
    return feed.isSliced()
        && feed.desk().submitter.lastStop() == Stop.CAUGHT_UP
        && normal.hasOtherThan(feed);
  }

  private void enlist(Feed<C> feed) {
    rotaOf(feed).enlist(feed);
    slicer.setWaiting(feed, true);
  }

  private void publishUrgency() {
    if (slicer.running() != null) {
      slicer.publish();
      if (!arrivals.isEmpty()) {
        slicer.requestYield();
      }
    }
  }

  private Stop visit(Feed<C> feed, boolean maySubmit) {
    Submitter<C> submitter = feed.desk().submitter;
    long before = submitter.progress();
    Stop last = submitter.lastStop();
    blocked.remove(feed);
    Stop stop = submitter.advance(feed, maySubmit);
    boolean moved = submitter.progress() != before;
    stirred |= moved || (stop == Stop.HELD && last != Stop.HELD);
    backlog |= stop.leavesBacklog();
    if (moved && maySubmit) {
      slotsMoved += submitter.progress() - before;
      lastMoved = feed.queue;
    }
    if (stop == Stop.DEFERRED) {
      stirred = true;
      deferredSource = ((Wait) feed.queue.directives.first()).source();
    }
    shares.afterTurn(feed, last, stop);
    feed.desk().claims.afterTurn(moved);

    if (stop == Stop.CAUGHT_UP && feed.queue.isFinished()) {
      delist(feed);
      feed.desk().retention.unchain();
      feed.finish();
      return stop;
    }
    retainIfNeeded(feed);

    boolean wantsTurn =
        switch (stop) {
          case HELD, NO_CREDIT -> false; // An alert or a returned range brings it back.
          case BEHIND_CLAIM -> {
            blocked.add(feed, submitter.stamp());
            yield false;
          }
          case OUTRANKED, DEVICE_FULL, NEEDS_DEVICE, DEFERRED -> true;
          case CAUGHT_UP -> (moved && maySubmit) || mustKeepWatching(feed);
        };
    if (wantsTurn) {
      enlist(feed);
    } else {
      feed.desk().hasHadATurn &= stop == Stop.NO_CREDIT;
      delist(feed);
    }
    return stop;
  }

  private void retainIfNeeded(Feed<C> feed) {
    Desk<C> desk = feed.desk();
    if (desk.submitter.lastStop() == Stop.CAUGHT_UP
        && desk.inFlight.size() == 0
        && !feed.queue.hasFailure()) {
      desk.retention.unchain();
    } else if (!desk.retention.isChained()) {
      retained.addLast(desk.retention);
    }
  }

  private void delist(Feed<C> feed) {
    feed.desk().turn.unchain();
    slicer.setWaiting(feed, false);
  }

  private boolean mustKeepWatching(Feed<C> feed) {
    boolean raced = !feed.tryStopWatching();
    stirred |= raced;
    return raced;
  }

  private Rota<C> rotaOf(Feed<C> feed) {
    return feed.high ? high : normal;
  }
}
