package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

/**
 * Reports that work did not succeed. The cause is what a command threw, what lost the device, what
 * failed a timeline or a stage, a {@link StallException}, or a {@link
 * java.util.concurrent.CancellationException} after a cancel or an abort. A failure that has spread
 * through waits still names the queue and position where it began.
 */
public final class CommandFailedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String queueName;
  private final long position;
  private final long furtherFailures;

  /** The executor makes these; a user needs this only for a test double. */
  public CommandFailedException(
      String message, String queueName, long position, long furtherFailures, Throwable cause) {
    super(message, requireNonNull(cause, "cause is null"));
    this.queueName = requireNonNull(queueName, "queueName is null");
    this.position = position;
    this.furtherFailures = furtherFailures;
  }

  /**
   * The name of the queue where the failure began. If it began in none, the name of the executor,
   * timeline or checkpoint, or the class of the stage.
   */
  public String queueName() {
    return queueName;
  }

  /**
   * The first slot of that queue that did not succeed. Commands, waits, signals and callbacks count
   * alike, from 0. It is -1 when no queue is named.
   */
  public long position() {
    return position;
  }

  /**
   * How many other failures this one stands for: under {@link ErrorPolicy#failAtBarrier}, or among
   * commands that a timed device had taken ahead.
   */
  public long furtherFailures() {
    return furtherFailures;
  }
}
