package dev.fenceline.executor.core;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;

/** All calls to one hardware queue. It numbers the batches, and turns an exception into a loss. */
final class Port<C> {
  private final HardwareQueue<C> hardware;
  private final Host host;

  // The token's holder's own, or behind an outbox the worker's.
  private long accepted;
  private boolean unflushed;

  /**
   * Set by a worker as it ends, unless it has a poller, or by a thread to which the device has
   * thrown.
   */
  private volatile boolean detached;

  /** Set by the worker that closed the device, which publishes all that the device did. */
  private volatile boolean deviceClosed;

  Port(HardwareQueue<C> hardware, Host host) {
    this.hardware = hardware;
    this.host = host;
  }

  void attach() {
    hardware.attach();
  }

  long nextSequence() {
    return accepted + 1;
  }

  /** An offer that throws counts as accepted, since the device may have begun on it. */
  boolean offer(Batch<C> batch) {
    try {
      if (detached || !hardware.offer(batch)) {
        return false;
      }
    } catch (Throwable thrown) {
      lose(thrown);
    }
    accepted++;
    unflushed = true;
    return true;
  }

  void flush() {
    if (unflushed && !detached) {
      unflushed = false;
      try {
        hardware.flush();
      } catch (Throwable thrown) {
        lose(thrown);
      }
    }
  }

  long poll() {
    try {
      return detached ? HardwareQueue.NEVER : hardware.poll();
    } catch (Throwable thrown) {
      lose(thrown);
      return HardwareQueue.NEVER;
    }
  }

  /** Inside a {@link DriverFeeder#step}, which turns an exception into a loss. */
  boolean skipAhead() {
    return hardware.skipAhead();
  }

  void detach() {
    detached = true;
  }

  boolean isDetached() {
    return detached;
  }

  void onDeviceClosed() {
    deviceClosed = true;
  }

  boolean isDeviceClosed() {
    return deviceClosed;
  }

  void lose(Throwable cause) {
    detached = true;
    host.lost(cause);
  }
}
