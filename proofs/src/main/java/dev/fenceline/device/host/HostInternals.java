package dev.fenceline.device.host;

import dev.fenceline.device.clock.ModelClock;
import dev.fenceline.queues.Parker;

/** What the proofs need of the host device that its users cannot reach. */
public final class HostInternals {
  private HostInternals() {}

  public static HostDevice withParker(int queueCount, Parker parker) {
    return new HostDevice(queueCount, ModelClock.exact(), parker);
  }
}
