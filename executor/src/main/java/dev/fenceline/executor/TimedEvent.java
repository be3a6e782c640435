package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.clock.ClockDomain;
import dev.fenceline.device.clock.Timestamp;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.TimestampSlot;
import dev.fenceline.executor.event.Point;
import java.time.Duration;

/**
 * An event with the time, on its device's clock, at which all that it covers had ended, or for a
 * device that is not in order, was seen to have. See {@link SoftwareQueue#recordTimed}.
 *
 * <p>Any thread may call its own methods, and neither blocks.
 */
public final class TimedEvent extends Event {
  private final TimestampSlot stamp;
  private final ClockDomain clock;

  TimedEvent(QueueControl<?> queue, Point point, TimestampSlot stamp, ClockDomain clock) {
    super(queue, point);
    this.stamp = stamp;
    this.clock = clock;
  }

  /**
   * {@return the device's reading} Never blocks, and is no barrier.
   *
   * @throws IllegalStateException if the event has not completed, or the device had no reading for
   *     it
   * @throws CommandFailedException if it has failed
   */
  public Timestamp timestamp() {
    if (!isComplete()) {
      throw new IllegalStateException(this + " has no timestamp yet: synchronize it first");
    }
    CommandFailedException failure = failureOf(point());
    if (failure != null) {
      throw failure;
    }
    return clock.at(stamp.reading());
  }

  /**
   * {@return the device's time from another event to this, to within a tick} It throws as {@link
   * #timestamp} does, for either.
   *
   * @param earlier an event of the same device
   * @throws IllegalArgumentException if they are of different devices, which need a {@link
   *     dev.fenceline.device.clock.Correlation} each
   */
  public Duration elapsedSince(TimedEvent earlier) {
    return timestamp().minus(requireNonNull(earlier, "earlier is null").timestamp());
  }

  @Override
  public String toString() {
    return "Timed" + super.toString() + (stamp.isSet() ? " at " + clock.at(stamp.reading()) : "");
  }
}
