package dev.fenceline.executor.failure;

import dev.fenceline.queues.Text;

/**
 * A fault, as it stands in one queue.
 *
 * @param fault what went wrong
 * @param origin the name of the queue where it arose, or of whatever else it arose in
 * @param originPosition its position there, or -1 if that is no queue
 * @param position the first position of this queue that did not succeed
 * @param path how it came here
 */
public record Failure(Fault fault, String origin, long originPosition, long position, Path path) {
  /** How a failure has come to a queue or a key. */
  public enum Path {
    DIRECT,
    WAIT_OF_A_QUEUE,
    WAIT_OF_A_KEY
  }

  /** Whether it came here through a wait. */
  public boolean inherited() {
    return path != Path.DIRECT;
  }

  public static Failure at(String queue, long position, Fault fault) {
    return new Failure(fault, queue, position, position, Path.DIRECT);
  }

  /** A fault of no queue in particular: of an executor, a timeline, a stage or a checkpoint. */
  public static Failure of(String origin, Fault fault) {
    return at(origin, -1, fault);
  }

  /** The same fault, in a queue whose wait at the given position depends on it. */
  public Failure inheritedAt(long waitPosition) {
    return new Failure(
        fault.forDependant(), origin, originPosition, waitPosition, Path.WAIT_OF_A_QUEUE);
  }

  /** The same for a key. */
  public Failure inheritedByAKeyAt(long waitPosition) {
    return new Failure(
        fault.forDependant(), origin, originPosition, waitPosition, Path.WAIT_OF_A_KEY);
  }

  /** The same failure, for a receiver that is not its queue's barrier. */
  public Failure forDependant() {
    return new Failure(fault.forDependant(), origin, originPosition, position, path);
  }

  /** Whether this very queue was cancelled, and not one that it waits for. */
  public boolean isOwnCancel() {
    return fault.kind == FaultKind.CANCELLED && !inherited();
  }

  /** The same fault and origin, reached through no wait. */
  public Failure movedTo(long otherPosition) {
    return new Failure(fault, origin, originPosition, otherPosition, Path.DIRECT);
  }

  /** Makes the exception that tells a user of the given queue, and notes that somebody knows. */
  public <X extends RuntimeException> X collect(String queue, ExceptionFactory<X> exceptions) {
    fault.collect();
    return toException(queue, exceptions);
  }

  /** A new exception for each receiver, so that each has its own stack trace. */
  public <X extends RuntimeException> X toException(String queue, ExceptionFactory<X> exceptions) {
    long further = fault.further();
    String message = describe(queue) + describeFurther(further);
    X exception = exceptions.create(message, origin, originPosition, further, fault.cause());
    if (fault.site != null) {
      exception.addSuppressed(fault.site.toThrowable());
    }
    return exception;
  }

  /** What happened where it arose, and how many other faults it stands for. */
  public String describeOrigin() {
    return movedTo(originPosition).describe(origin) + describeFurther(fault.further());
  }

  private static String describeFurther(long further) {
    return further == 0 ? "" : ", and " + further + " more failed";
  }

  /**
   * The first failure may be a full heap, where an initializer would break its class for good. So
   * this uses no formatter and no switch, which would each run some.
   */
  public String describe(String queue) {
    String text =
        originPosition < 0
            ? fault.subject + " " + Text.quote(origin) + " " + fault.kind.verb
            : "queue " + Text.quote(origin) + " " + fault.verb() + " at position " + originPosition;
    if (fault.site != null) {
      text += EnqueueSite.describe(fault.site);
    }
    if (path == Path.WAIT_OF_A_QUEUE) {
      text += ", and queue " + Text.quote(queue) + " waits for that at position " + position;
    } else if (path == Path.WAIT_OF_A_KEY) {
      text += ", and key " + Text.quote(queue) + " waits for that";
    }
    return text;
  }
}
