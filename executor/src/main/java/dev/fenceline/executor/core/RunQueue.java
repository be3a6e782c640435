package dev.fenceline.executor.core;

import dev.fenceline.queues.IntrusiveList;
import org.jspecify.annotations.Nullable;

/** The queues of one priority that can use a turn. For the token's holder only. */
final class RunQueue<C> {
  private final IntrusiveList<ScheduledQueue.Ticket<C>> ready = new IntrusiveList<>();
  private final IntrusiveList<ScheduledQueue.Ticket<C>> round = new IntrusiveList<>();

  /** Queues whose credit has come back. They go behind those that arrived meanwhile. */
  private final IntrusiveList<ScheduledQueue.Ticket<C>> recharged = new IntrusiveList<>();

  boolean isEmpty() {
    return ready.isEmpty() && recharged.isEmpty();
  }

  boolean hasOtherThan(ScheduledQueue<C> scheduled) {
    return ready.hasOtherThan(scheduled.dispatchState().turn)
        || recharged.hasOtherThan(scheduled.dispatchState().turn);
  }

  void enlist(ScheduledQueue<C> scheduled) {
    addTo(ready, scheduled);
  }

  void enlistRecharged(ScheduledQueue<C> scheduled) {
    addTo(recharged, scheduled);
  }

  /** A queue that is enlisted from now on waits for the next round. */
  void beginRound() {
    round.takeAll(ready);
    round.takeAll(recharged);
  }

  @Nullable ScheduledQueue<C> next() {
    ScheduledQueue.Ticket<C> turn = round.poll();
    return turn == null ? null : turn.scheduled;
  }

  /** Ends the round. Those that missed their turn go first next time, so that nobody starves. */
  void resumeLater(ScheduledQueue<C> refused, boolean missedItsTurn) {
    if (missedItsTurn) {
      refused.dispatchState().turn.unlink();
      round.addFirst(refused.dispatchState().turn);
    }
    round.takeAll(ready);
    ready.takeAll(round);
  }

  private static <C> void addTo(
      IntrusiveList<ScheduledQueue.Ticket<C>> list, ScheduledQueue<C> scheduled) {
    if (!scheduled.dispatchState().turn.isLinked()) {
      list.addLast(scheduled.dispatchState().turn);
    }
  }
}
