package dev.fenceline.executor.core;

import dev.fenceline.queues.Inbox;
import dev.fenceline.queues.Padded;
import dev.fenceline.queues.PaddedLong;
import org.jspecify.annotations.Nullable;

/**
 * The queues that producers have announced to one hardware queue, and the flag that asks a running
 * {@link Slice} to make way. Only its padded parts are ever written, so an announcing producer
 * reads the rest from its own cache.
 */
final class Arrivals<C> extends Padded {
  final PostsInProgress postsInProgress;

  /**
   * One if an urgent queue waits, and otherwise zero. A producer sets it after it has listed its
   * queue, and the token's holder clears it before it reads that list. So one of the two leaves it
   * set. A host device reads it between commands.
   */
  final PaddedLong urgent = new PaddedLong(0);

  private final Inbox<ScheduledQueue<C>> inbox = new Inbox<>();
  private final Wakeable dispatching;

  Arrivals(PostsInProgress postsInProgress, Wakeable dispatching) {
    this.postsInProgress = postsInProgress;
    this.dispatching = dispatching;
  }

  /** One opening thread at a time. */
  void makeRoomFor(int queues) {
    inbox.makeRoomFor(queues);
  }

  /** Any producer. Wait-free, and allocates nothing. */
  void announce(CommandRing<C> ring) {
    postsInProgress.begin();
    if (ring.tryStartWatching()) {
      inbox.add(ring.scheduled());
      requestYield();
      dispatching.wake();
    }
    postsInProgress.end();
  }

  /** The token's holder only, as are the methods below. */
  @Nullable ScheduledQueue<C> poll() {
    return inbox.poll();
  }

  boolean isEmpty() {
    return inbox.isEmpty();
  }

  /** Tells the running slice whether an urgent queue waits, which any new arrival is. */
  void publishUrgency(boolean isAnyListedQueueUrgent) {
    if (!isAnyListedQueueUrgent && urgent.get() != 0) {
      urgent.set(0);
    }
    if (isAnyListedQueueUrgent || !inbox.isEmpty()) {
      requestYield();
    }
  }

  /** Any thread. */
  void requestYield() {
    if (urgent.get() == 0) {
      urgent.set(1);
    }
  }
}
