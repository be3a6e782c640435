package dev.fenceline.device;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A run of one software queue's commands, or else a wait or a timestamp, which have none.
 *
 * <p>The device takes the commands with {@link #next}, reports those that fail, and ends with
 * {@link #completed}, even for a batch that gave it nothing. After that it must not touch the
 * batch, which is reused. Any thread may make these calls, provided that each happens-before the
 * next, and that a hardware queue takes commands in the order offered, or with {@link Trait#TIMED}
 * those of each origin. None blocks, and none calls {@code offer}, {@code flush} or {@code poll}.
 *
 * @param <C> the type of its commands
 */
public interface Batch<C> {
  /** {@return this batch's number among those that its hardware queue has accepted, from 1} */
  long sequence();

  /**
   * Stands for the software queue: the same object for all its batches, and for no other's. Its
   * {@code toString} names the queue.
   *
   * @return the queue's stand-in
   */
  Object origin();

  /** {@return the most commands that {@link #next} can give} */
  int size();

  /**
   * {@return the batch of another hardware queue that must complete before this one does, or null}
   * That batch has been accepted and flushed, so waits cannot form a cycle. Only a device with
   * {@link Trait#DEVICE_WAITS} sees one. It turns to null once the wait is over or cancelled, which
   * a device need not notice.
   */
  @Nullable Signal awaited();

  /**
   * Takes the next command, which the device must then run or report as failed. Until taken, a
   * command can still be skipped or cancelled, so take it as late as possible.
   *
   * @return null if no more of this batch may run
   */
  @Nullable C next();

  /**
   * Takes each command that may run and gives it to the runner, on this thread. Whatever the runner
   * throws is reported as that command's failure. The runner may call {@link #ran}, and nothing
   * else of this batch. Faster than a loop of {@link #next}.
   *
   * @param runner runs one command
   */
  void runAll(Consumer<? super C> runner);

  /**
   * {@return whether this batch asks for a timestamp} The device then reads its clock once the
   * batches before it have run and before the next begins, and calls {@link #stamped}. Only a
   * device with {@link Trait#IN_ORDER} and a {@link Device#clock} sees one.
   */
  boolean isTimestamp();

  /**
   * Gives a timestamp batch its reading, in nanoseconds on the device's clock, before it completes.
   *
   * @param nanos the clock's reading
   * @throws IllegalStateException after {@link #completed}
   */
  void stamped(long nanos);

  /**
   * {@return whether a trace would like {@link #ran} for each command} A device may ignore that.
   */
  boolean isTraced();

  /**
   * Reports when a command began and ended, in nanoseconds on the device's clock. The index counts
   * the commands taken, from 0.
   *
   * @param index which command
   * @param startNanos when it began
   * @param endNanos when it ended
   */
  void ran(int index, long startNanos, long endNanos);

  /**
   * Reports that a command failed. The index counts the commands taken, from 0. Go on calling
   * {@link #next}: a queue may carry on after a failure, and its error handler then runs inside
   * this call.
   *
   * <p>For a timestamp batch, an index of 0 reports that the device has no reading. That fails the
   * timestamp alone, and the queue goes on.
   *
   * @param index which command
   * @param cause what went wrong
   * @throws IndexOutOfBoundsException if no such command has been taken
   * @throws IllegalStateException after {@link #completed}
   */
  void failed(int index, Throwable cause);

  /**
   * Reports that {@link #next} has returned null, and that each command taken has either failed or
   * been accepted for later. It returns the batch's credits early, and with {@link Trait#TIMED} its
   * slots as well. Only for a device that takes commands long before they finish.
   *
   * @throws IllegalStateException if a command is still to be taken, or the batch has completed
   */
  void consumed();

  /**
   * Reports that nothing of this batch can still run. Publishes what its commands did.
   *
   * @throws IllegalStateException if a command is still to be taken, or the batch has completed
   */
  void completed();
}
