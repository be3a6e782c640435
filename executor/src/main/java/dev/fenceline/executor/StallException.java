package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * A {@link Watchdog}'s report. Its message names the queue, what it stands at, and for how long.
 * Its stack trace is that of the stalled command or callback, if a host thread is running one.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class StallException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why a queue stands still. A later release may tell more kinds apart. */
  public enum Kind {
    /** The device has begun a command, and not finished it. */
    LONG_COMMAND,

    /** A callback is still running, or its executor has not run it. */
    LONG_CALLBACK,

    /** The hardware queue takes no work, and has none in hand that has not been given up. */
    DEVICE_NOT_CONSUMING,

    /**
     * The queue waits for a timeline's value, and no queue has enqueued a signal that reaches it.
     */
    UNSIGNALLED_TIMELINE,

    /**
     * Queues wait for each other, and none outside them can end that. The message has the cycle.
     */
    WAIT_CYCLE,

    /**
     * The queue waits for a stage, another executor's queue that stands still, or work that was
     * given up.
     */
    EXTERNAL_WAIT
  }

  /** See {@link #kind()}. */
  private final Kind kind;

  /** See {@link #queueName()}. */
  private final String queueName;

  /** See {@link #position()}. */
  private final long position;

  /** See {@link #age()}. */
  private final Duration age;

  /**
   * The executor makes these; a user needs this only for a test double.
   *
   * @param message the text for people
   * @param kind why the queue stands still
   * @param queueName the name of the queue
   * @param position the slot in that queue, from 0
   * @param age how long it has stood still
   */
  public StallException(String message, Kind kind, String queueName, long position, Duration age) {
    super(message);
    this.kind = requireNonNull(kind, "kind is null");
    this.queueName = requireNonNull(queueName, "queueName is null");
    this.position = position;
    this.age = requireNonNull(age, "age is null");
  }

  /** {@return why the queue stands still} */
  public Kind kind() {
    return kind;
  }

  /** {@return the name of the queue} */
  public String queueName() {
    return queueName;
  }

  /** {@return the slot that it stands at, counted as in {@link CommandFailedException#position}} */
  public long position() {
    return position;
  }

  /** {@return how long it had stood there, at least} */
  public Duration age() {
    return age;
  }
}
