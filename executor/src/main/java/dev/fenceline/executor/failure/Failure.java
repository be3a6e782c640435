package dev.fenceline.executor.failure;

import dev.fenceline.queues.Text;

/**
 * A fault, as it stands in one queue.
 *
 * @param fault what went wrong
 * @param origin the name of the queue where it arose, or of whatever else it arose in
 * @param originPosition its position there, or -1 if that is no queue
 * @param position the first position of this queue that did not succeed
 * @param inherited whether it came here through a wait
 */
public record Failure(
    Fault fault, String origin, long originPosition, long position, boolean inherited) {
  public static Failure at(String queue, long position, Fault fault) {
    return new Failure(fault, queue, position, position, false);
  }

  /** A fault of no queue in particular: of an executor, a timeline, a stage or a checkpoint. */
  public static Failure of(String origin, Fault fault) {
    return at(origin, -1, fault);
  }

  /** The same fault, in a queue whose wait at the given position depends on it. */
  public Failure inheritedAt(long waitPosition) {
    return new Failure(fault.forDependant(), origin, originPosition, waitPosition, true);
  }

  /** The same failure, for a receiver that is not its queue's barrier. */
  public Failure forDependant() {
    return new Failure(fault.forDependant(), origin, originPosition, position, inherited);
  }

  /** Whether this very queue was cancelled, and not one that it waits for. */
  public boolean isOwnCancel() {
    return fault.kind == FaultKind.CANCELLED && !inherited;
  }

  /** The same fault and origin, reached through no wait. */
  public Failure movedTo(long otherPosition) {
    return new Failure(fault, origin, originPosition, otherPosition, false);
  }

  /** Makes the exception that tells a user of the given queue, and notes that somebody knows. */
  public <X extends RuntimeException> X collect(String queue, ExceptionFactory<X> exceptions) {
    fault.collect();
    return toException(queue, exceptions);
  }

  /** A new exception for each receiver, so that each has its own stack trace. */
  public <X extends RuntimeException> X toException(String queue, ExceptionFactory<X> exceptions) {
    long further = fault.further();
    String message =
        describe(queue) + (further == 0 ? "" : ", and %d more failed".formatted(further));
    X exception = exceptions.create(message, origin, originPosition, further, fault.cause());
    if (fault.site != null) {
      exception.addSuppressed(fault.site.toThrowable());
    }
    return exception;
  }

  public String describe(String queue) {
    String text =
        originPosition < 0
            ? "%s %s %s".formatted(fault.kind.subject, Text.quote(origin), fault.kind.verb)
            : "queue %s %s at position %d"
                .formatted(Text.quote(origin), fault.kind.verb, originPosition);
    text += EnqueueSite.describe(fault.site);
    return inherited
        ? text
            + ", and queue %s waits for that at position %d".formatted(Text.quote(queue), position)
        : text;
  }
}
