package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

/**
 * Reports that work did not succeed. The cause is what a command threw, what lost the device, or a
 * {@link java.util.concurrent.CancellationException} after a cancel or an abort. A failure that has
 * spread through waits still names the queue and position where it began.
 */
public final class CommandFailedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String queueName;
  private final long position;

  /** The executor makes these; a user needs this only for a test double. */
  public CommandFailedException(String message, String queueName, long position, Throwable cause) {
    super(message, requireNonNull(cause, "cause is null"));
    this.queueName = requireNonNull(queueName, "queueName is null");
    this.position = position;
  }

  /**
   * The name of the queue where the failure began. When an executor reports its own abort or loss,
   * the name of the executor.
   */
  public String queueName() {
    return queueName;
  }

  /**
   * The first slot of that queue that did not succeed. Commands and waits count alike, from 0. It
   * is -1 when no queue is named.
   */
  public long position() {
    return position;
  }
}
