package dev.fenceline.executor.state;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Gets back the commands of an aborted queue that will never run. Make one for every queue before
 * any is stopped, since a stop spreads through waits and would have their slots emptied.
 */
public final class Salvage<C> {
  private final QueueState<C> queue;
  private final EpochLink oldest;
  private final long start;
  private final long end;

  /** Closes the queue, after which no slot is accepted. */
  public Salvage(QueueState<C> queue) {
    this.queue = queue;
    queue.beginSalvage();
    this.oldest = queue.epochs.oldest();
    this.end = queue.closing.close();
    this.start = queue.progress.consumed.get();
  }

  /** Call this once the queue's epochs are stopped, and once only for each queue. */
  public void collectInto(List<C> commands) {
    Deque<C> unmoved = new ArrayDeque<>();
    long endOfRing = queue.intake == null ? end : queue.intake.gatherUnmoved(end, unmoved);
    EpochLink link = oldest;
    for (long position = start; position < endOfRing; position++) {
      link = link.at(position);
      C command = position >= link.epoch.freeze() ? queue.slots.take(position) : null;
      if (command != null) {
        commands.add(command);
      }
    }
    commands.addAll(unmoved);
    queue.endSalvage();
  }
}
