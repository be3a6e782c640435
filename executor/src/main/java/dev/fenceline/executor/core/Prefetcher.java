package dev.fenceline.executor.core;

/**
 * Loads what the next turns will read into the cache. Only speed depends on it. For the token's
 * holder only.
 *
 * <p>A turn reads about twenty cache lines of its queue. With thousands of ready queues each is a
 * miss, and the turn's fences keep those misses from overlapping. Java has no prefetch instruction,
 * so this reads the same fields for a group of queues in loops without a fence, where they do
 * overlap. Each loop follows the references that the one before it has loaded.
 */
final class Prefetcher {
  /** Fewer ready queues than this are likely to be in the cache already. */
  private static final int FEWEST_QUEUES = 64;

  private static final int GROUP = 16;
  private static final int COMMANDS_EACH = 32;

  private int turnsLeft;

  /** Keeps the compiler from dropping the loads. */
  @SuppressWarnings("unused")
  private long sum;

  /** Call this before each turn. */
  <C> void prefetch(RunQueue<ScheduledQueue<C>> ready) {
    if (ready.size() < FEWEST_QUEUES || turnsLeft-- > 0) {
      return;
    }
    turnsLeft = GROUP - 1;
    long read = 0;
    for (int i = 0; i < GROUP; i++) {
      ScheduledQueue<C> queue = ready.peek(i);
      read += queue == null ? 0 : readNearest(queue);
    }
    for (int i = 0; i < GROUP; i++) {
      ScheduledQueue<C> queue = ready.peek(i);
      read += queue == null ? 0 : readParts(queue.state);
    }
    for (int i = 0; i < GROUP; i++) {
      ScheduledQueue<C> queue = ready.peek(i);
      read += queue == null ? 0 : readPositions(queue);
    }
    for (int i = 0; i < GROUP; i++) {
      ScheduledQueue<C> queue = ready.peek(i);
      read += queue == null ? 0 : readCommands(queue);
    }
    sum = read;
  }

  private static long readNearest(ScheduledQueue<?> queue) {
    return queue.ring.tail
        + queue.submitted()
        + (queue.isLinked() ? 1 : 0)
        + queue.state.capacity
        + (queue.link.epoch.hasFailed() ? 1 : 0);
  }

  private static long readParts(QueueState<?> state) {
    return (state.closing.isOpen() ? 1 : 0)
        + state.slots.size()
        + state.directives.firstPosition()
        + state.marks.firstMarked(0, 0)
        + state.progress.skipped()
        + (state.meter.watchesEnqueues() ? 1 : 0);
  }

  private static long readPositions(ScheduledQueue<?> queue) {
    QueueState<?> state = queue.state;
    return state.progress.settled.get()
        + state.progress.settling.get()
        + state.epochs.oldest().epoch.granted()
        + (queue.position < queue.ring.tail && state.slots.peek(queue.position) == null ? 1 : 0);
  }

  private static long readCommands(ScheduledQueue<?> queue) {
    long read = 0;
    long end = Math.min(queue.ring.tail, queue.position + COMMANDS_EACH);
    for (long position = queue.position; position < end; position++) {
      // Any test of its class loads the command itself.
      read += queue.ring.slots.peek(position) instanceof String ? 1 : 0;
    }
    return read;
  }
}
