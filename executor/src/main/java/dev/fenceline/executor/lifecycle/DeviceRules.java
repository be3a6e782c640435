package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.Device;
import dev.fenceline.device.Trait;
import java.util.EnumSet;
import java.util.Set;

/** Checks a device and the options for it, before anything is started. */
public final class DeviceRules {
  private DeviceRules() {}

  static Set<Trait> traitsOf(Device<?> device) {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    traits.addAll(device.traits());
    require(traits, Trait.DEVICE_WAITS, Trait.IN_ORDER);
    require(traits, Trait.CAN_SKIP, Trait.IN_ORDER);
    require(traits, Trait.RUNS_INLINE, Trait.IN_ORDER);
    require(traits, Trait.BRINGS_THREADS, Trait.RUNS_INLINE);
    require(traits, Trait.STEPPED, Trait.TIMED);
    exclude(traits, Trait.SUBMIT_MAY_BLOCK, Trait.CALLER_DISPATCH);
    exclude(traits, Trait.RUNS_INLINE, Trait.CALLER_DISPATCH);
    exclude(traits, Trait.RUNS_INLINE, Trait.SUBMIT_MAY_BLOCK);
    exclude(traits, Trait.RUNS_INLINE, Trait.DEVICE_WAITS);
    exclude(traits, Trait.TIMED, Trait.IN_ORDER);
    exclude(traits, Trait.TIMED, Trait.SUBMIT_MAY_BLOCK);
    return traits;
  }

  /** Returns the count if the device allows it. */
  public static int checkWorkers(int count, Device<?> device) {
    if (count < 1 || count > hardwareQueuesOf(device)) {
      throw new IllegalArgumentException(
          "this device cannot have %d workers: use 1 to %d".formatted(count, device.queueCount()));
    }
    return count;
  }

  static int fewestWorkers(Device<?> device) {
    int hardwareQueues = hardwareQueuesOf(device);
    return device.traits().contains(Trait.SUBMIT_MAY_BLOCK) ? hardwareQueues : 1;
  }

  private static int hardwareQueuesOf(Device<?> device) {
    int hardwareQueues = device.queueCount();
    if (hardwareQueues < 1) {
      throw new IllegalArgumentException(
          "the device has " + hardwareQueues + " hardware queues: it needs at least one");
    }
    return hardwareQueues;
  }

  private static void exclude(Set<Trait> traits, Trait trait, Trait excluded) {
    if (traits.contains(trait) && traits.contains(excluded)) {
      throw new IllegalArgumentException(
          "the device declares %s with %s: drop the second".formatted(trait, excluded));
    }
  }

  private static void require(Set<Trait> traits, Trait trait, Trait prerequisite) {
    if (traits.contains(trait) && !traits.contains(prerequisite)) {
      throw new IllegalArgumentException(
          "the device declares %s without %s: declare both or neither"
              .formatted(trait, prerequisite));
    }
  }
}
