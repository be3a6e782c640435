package dev.fenceline.executor.failure;

import dev.fenceline.executor.CommandFailedException;

/**
 * A fault, as it stands in one queue.
 *
 * @param fault what went wrong
 * @param origin the name of the queue where it arose
 * @param originPosition its position there
 * @param position the first position of this queue that did not succeed
 * @param inherited whether it came here through a wait
 */
public record Failure(
    Fault fault, String origin, long originPosition, long position, boolean inherited) {

  public static Failure at(String queue, long position, Fault fault) {
    return new Failure(fault, queue, position, position, false);
  }

  /** An abort or a loss, as the executor reports it for no queue in particular. */
  public static Failure ofExecutor(String executor, Fault fault) {
    return at(executor, -1, fault);
  }

  /** The same fault, in a queue whose wait at the given position depends on it. */
  public Failure inheritedAt(long waitPosition) {
    return new Failure(fault, origin, originPosition, waitPosition, true);
  }

  /** Makes the exception that tells a user of the given queue, and notes that somebody knows. */
  public CommandFailedException collect(String queue) {
    fault.collect();
    return toException(queue);
  }

  /** A new exception for each receiver, so that each has its own stack trace. */
  CommandFailedException toException(String queue) {
    String message =
        originPosition < 0
            ? "executor %s %s".formatted(Text.quote(origin), fault.kind().verb)
            : "queue %s %s at position %d"
                .formatted(Text.quote(origin), fault.kind().verb, originPosition);
    if (inherited) {
      message +=
          ", and queue %s waits for that at position %d".formatted(Text.quote(queue), position);
    }
    return new CommandFailedException(message, origin, originPosition, fault.cause());
  }
}
