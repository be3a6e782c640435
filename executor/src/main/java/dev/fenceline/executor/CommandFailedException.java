package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Causes;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.queues.Text;

/**
 * Reports that work did not succeed. The cause is what a command threw, what lost the device, what
 * failed a timeline or a stage, a {@link StallException}, or a {@link
 * java.util.concurrent.CancellationException} after a cancel or an abort. A failure that has spread
 * through waits still names the queue and position where it began.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class CommandFailedException extends RuntimeException {
  static final ExceptionFactory<CommandFailedException> FACTORY = CommandFailedException::new;

  private static final long serialVersionUID = 1L;

  /** See {@link #queueName()}. */
  private final String queueName;

  /** See {@link #position()}. */
  private final long position;

  /** See {@link #furtherFailures()}. */
  private final long furtherFailures;

  /**
   * The executor makes these; a user needs this only for a test double.
   *
   * @param message the text for people
   * @param queueName the name of the queue
   * @param position the slot in that queue, from 0
   * @param furtherFailures how many other failures it stands for
   * @param cause what went wrong
   */
  public CommandFailedException(
      String message, String queueName, long position, long furtherFailures, Throwable cause) {
    super(message, requireNonNull(cause, "cause is null"));
    this.queueName = requireNonNull(queueName, "queueName is null");
    this.position = position;
    this.furtherFailures = furtherFailures;
  }

  /**
   * {@return the name of the queue where the failure began} If it began in none, the name of the
   * executor, timeline or checkpoint, or the class of the stage.
   */
  public String queueName() {
    return queueName;
  }

  /**
   * {@return the first slot of that queue that did not succeed} Commands, waits, signals and
   * callbacks count alike, from 0. It is -1 when no queue is named.
   */
  public long position() {
    return position;
  }

  /**
   * {@return how many other failures this one stands for: under {@link ErrorPolicy#failAtBarrier},
   * or among commands that a timed device had taken ahead}
   */
  public long furtherFailures() {
    return furtherFailures;
  }

  /** Ends in the cause, for a log that shows no stack trace. */
  @Override
  @SuppressWarnings("OverrideThrowableToString") // A stack trace shows the cause by itself.
  public String toString() {
    // A future calls this as it completes its dependants, and would lose them if it threw.
    return super.toString() + ": " + Text.escape(Causes.describe(requireNonNull(getCause())));
  }
}
