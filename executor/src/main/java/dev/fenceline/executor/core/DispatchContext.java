package dev.fenceline.executor.core;

import dev.fenceline.device.Device;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the dispatchers of one executor have in common.
 *
 * @param traits those of the device
 * @param clock nanoseconds, for measuring service times
 * @param device gives its clock, if it is not in order
 * @param watched whether each dispatcher lists its {@link PendingBatches}
 * @param host loses the device; any thread may have it do that, and it never blocks
 * @param timer comes back to an {@link UnfilledSlot}
 */
public record DispatchContext(
    Set<Trait> traits,
    LongSupplier clock,
    Device<?> device,
    boolean watched,
    Host host,
    DelayedActions timer) {
  @Nullable PendingBatches newPendingBatches() {
    return watched ? new PendingBatches(traits.contains(Trait.TIMED)) : null;
  }
}
