package dev.fenceline.executor.state;

import dev.fenceline.device.Device;

/**
 * Where a software queue runs.
 *
 * @param device compared by identity, to tell executors apart
 * @param hardwareQueue the index on that device
 * @param exclusive whether the software queue has that hardware queue to itself
 */
public record Placement(Device<?> device, int hardwareQueue, boolean exclusive) {
  @SuppressWarnings("ReferenceEquality")
  public boolean sharesDeviceWith(Placement other) {
    return device == other.device;
  }
}
