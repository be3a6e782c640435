package dev.fenceline.executor.core;

import dev.fenceline.device.Device;
import dev.fenceline.executor.trace.HardwareQueueMeter;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a software queue runs. Those on one hardware queue share it.
 *
 * @param device compared by identity, to tell executors apart
 * @param hardwareQueue the index on that device, or {@link QueueSettings#MOVING}
 * @param steppedTime null unless the device's time is stepped by hand
 * @param meter the totals of that hardware queue
 */
public record Placement(
    Device<?> device,
    int hardwareQueue,
    @Nullable SteppedTime steppedTime,
    HardwareQueueMeter meter) {
  /** How a closing thread moves a stepped device's time. */
  public interface SteppedTime {
    /** The condition is tested before each cycle. Returns whether time moved. */
    boolean runWhile(BooleanSupplier wanted);

    /** The callbacks that have fallen due and are not yet passed. A token's holder changes it. */
    Set<DueCallback> dueCallbacks();
  }

  public boolean isMoving() {
    return hardwareQueue == QueueSettings.MOVING;
  }

  @Override
  public String toString() {
    return isMoving() ? "any hardware queue" : "hardware queue " + hardwareQueue;
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean sharesDeviceWith(Placement other) {
    return device == other.device;
  }
}
