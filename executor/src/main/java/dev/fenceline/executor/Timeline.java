package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Text;

/**
 * A value that starts at 0 and only rises, like a Vulkan timeline semaphore. The host signals it,
 * or a queue does through {@link SoftwareQueue#signal}. It belongs to no executor, and needs no
 * closing.
 *
 * <p>Any thread may call any method, and none blocks. What a thread or a queue did before a signal
 * happens-before every way of learning that the value has been reached.
 */
public final class Timeline {
  private final Line line;

  Timeline(Line line) {
    this.line = line;
  }

  /**
   * Makes a timeline at 0. The name appears in messages, and need not be unique.
   *
   * @param name what messages call it
   * @return the timeline
   */
  public static Timeline create(String name) {
    MemoryReserve.refill();
    return new Timeline(Line.timeline(requireNonNull(name, "name is null"), SystemParker.INSTANCE));
  }

  /** {@return the name given when the timeline was made} */
  public String name() {
    return line.name;
  }

  /** {@return the highest value signalled so far} A failure leaves it as it was. */
  public long value() {
    return line.value();
  }

  /**
   * An event that completes when the timeline reaches the value, or fails first. Nobody need have
   * promised that yet: a queue that waits for it holds up no other. If the timeline fails first,
   * the event covers the work before the queued signal that would have reached the value, and
   * settles once that has ended. A value that no queue has promised covers no work.
   *
   * @param value a value of the timeline, 0 or more
   * @return the event
   * @throws IllegalArgumentException if the value is negative
   */
  public Event at(long value) {
    return new Event(null, line.at(requireValue(value)));
  }

  /**
   * Raises the timeline to a value. The value that it already has is allowed.
   *
   * @param value a value of the timeline, 0 or more
   * @throws IllegalArgumentException if it is beyond that value
   * @throws IllegalStateException if it has failed, with that failure as the cause
   */
  public void signal(long value) {
    StackSpace.require();
    if (!line.signal(requireValue(value))) {
      throw new IllegalStateException(
          "timeline %s has failed, and cannot be signalled %d: make a new one"
              .formatted(Text.quote(name()), value),
          requireNonNull(line.failure()).collect(name(), CommandFailedException.FACTORY));
    }
  }

  /**
   * Fails, for good, every event beyond the present value, and so every queue that waits for one.
   * Only the first failure counts.
   *
   * @param cause what went wrong
   */
  public void fail(Throwable cause) {
    StackSpace.require();
    line.fail(
        Failure.of(name(), Fault.of(FaultKind.TIMELINE, requireNonNull(cause, "cause is null"))));
  }

  @Override
  public String toString() {
    return "Timeline[%s at %d%s]"
        .formatted(Text.quote(name()), value(), line.failure() == null ? "" : ", failed");
  }

  Line line() {
    return line;
  }

  long requireValue(long value) {
    if (value < 0) {
      throw new IllegalArgumentException(
          "timeline %s has no value %d: use 0 or more".formatted(Text.quote(name()), value));
    }
    return value;
  }
}
