package dev.fenceline.executor.core;
import dev.fenceline.queues.IntrusiveList;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one priority that can use a turn. A host device takes them one at a time, and a
 * driver in rounds. For the token's holder only.
 */
final class RunQueue<C> {
  private final IntrusiveList<ScheduledQueue<C>> ready = new IntrusiveList<>();
  private final IntrusiveList<ScheduledQueue<C>> round = new IntrusiveList<>();

  /** Queues whose credit has come back. They go behind those that arrived meanwhile. */
  private final IntrusiveList<ScheduledQueue<C>> recharged = new IntrusiveList<>();

  /** Takes a queue out of whichever list it is in. */
  static void remove(ScheduledQueue<?> queue) {
    queue.isEnlisted = false;
    queue.unlink();
  }

  boolean isEmpty() {
    return ready.isEmpty() && recharged.isEmpty();
  }

  void enlist(ScheduledQueue<C> queue) {
    addTo(ready, queue);
  }

  void enlistRecharged(ScheduledQueue<C> queue) {
    addTo(recharged, queue);
  }

  @Nullable ScheduledQueue<C> poll() {
    return takeFrom(ready);
  }

  /** A queue that is enlisted from now on waits for the next round. */
  void beginRound() {
    round.takeAll(ready);
    round.takeAll(recharged);
  }

  @Nullable ScheduledQueue<C> nextInRound() {
    return takeFrom(round);
  }

  /** Ends the round. Those that missed their turn go first next time, so that nobody starves. */
  void resumeLater(ScheduledQueue<C> refused, boolean missedItsTurn) {
    if (missedItsTurn) {
      refused.unlink();
      round.addFirst(refused);
    }
    round.takeAll(ready);
    ready.takeAll(round);
  }

  private void addTo(IntrusiveList<ScheduledQueue<C>> list, ScheduledQueue<C> queue) {
    if (!queue.isEnlisted) {
      queue.isEnlisted = true;
      queue.unlink();
      list.addLast(queue);
    }
  }

  private @Nullable ScheduledQueue<C> takeFrom(IntrusiveList<ScheduledQueue<C>> list) {
    ScheduledQueue<C> first = list.first();
    if (first != null) {
      remove(first);
    }
    return first;
  }
}
