package dev.fenceline.executor.dispatch;

import dev.fenceline.queues.Chain;
import org.jspecify.annotations.Nullable;

/** The queues of one priority that can use a turn. For the token's holder only. */
final class Rota<C> {
  private final Chain<Feed.Ticket<C>> ready = new Chain<>();
  private final Chain<Feed.Ticket<C>> round = new Chain<>();

  /** Queues whose credit has come back. They go behind those that arrived meanwhile. */
  private final Chain<Feed.Ticket<C>> recharged = new Chain<>();

  boolean isEmpty() {
    return ready.isEmpty() && recharged.isEmpty();
  }

  boolean hasOtherThan(Feed<C> feed) {
    return ready.hasOtherThan(feed.desk().turn) || recharged.hasOtherThan(feed.desk().turn);
  }

  void enlist(Feed<C> feed) {
    addTo(ready, feed);
  }

  void enlistRecharged(Feed<C> feed) {
    addTo(recharged, feed);
  }

  /** A queue that is enlisted from now on waits for the next round. */
  void beginRound() {
    round.takeAll(ready);
    round.takeAll(recharged);
  }

  @Nullable Feed<C> next() {
    Feed.Ticket<C> turn = round.poll();
    return turn == null ? null : turn.feed;
  }

  /** Ends the round. Those that missed their turn go first next time, so that nobody starves. */
  void resumeLater(Feed<C> refused, boolean missedItsTurn) {
    if (missedItsTurn) {
      refused.desk().turn.unchain();
      round.addFirst(refused.desk().turn);
    }
    round.takeAll(ready);
    ready.takeAll(round);
  }

  private static <C> void addTo(Chain<Feed.Ticket<C>> list, Feed<C> feed) {
    if (!feed.desk().turn.isChained()) {
      list.addLast(feed.desk().turn);
    }
  }
}
