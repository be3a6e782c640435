package dev.fenceline.executor.core;

import java.util.List;

/**
 * Gets back the commands of an aborted queue that will never run. Make one for every queue before
 * any is stopped, since a stop spreads through waits and would have their slots emptied.
 */
public final class UnstartedCommands<C> {
  private final QueueState<C> queue;
  private final EpochLink oldest;
  private final long start;
  private final long end;

  /** Closes the queue, after which no slot is accepted. */
  public UnstartedCommands(QueueState<C> queue) {
    this.queue = queue;
    this.oldest = queue.epochs.oldest();
    this.end = queue.closing.close();
    queue.beginCollecting(); // Only now, since a slot that is left full must never be reused.
    this.start = queue.progress.consumed.get();
  }

  /**
   * Call this once the queue's epochs are stopped, and once only for each queue. The commands stay
   * in the ring, since on a shared queue an empty slot would seem not to be filled yet.
   */
  public void collectInto(List<C> commands) {
    EpochLink link = oldest;
    for (long position = start; position < end; ) {
      link = link.at(position);
      List<C> found = position >= link.epoch.freeze() ? commandsAt(position) : List.of();
      for (C element : found) {
        C command = Submission.unlessWithdrawn(element);
        if (command != null) {
          commands.add(DecoratedTask.unwrap(command));
        }
      }
      position += Math.max(1, found.size());
    }
    queue.endCollecting();
  }

  private List<C> commandsAt(long position) {
    if (queue.sharedRing != null) {
      return queue.sharedRing.awaitSlot(position);
    }
    C command = queue.slots.peek(position);
    return command == null ? List.of() : List.of(command);
  }
}
