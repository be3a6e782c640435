package dev.fenceline.jmh.peers;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.WorkExecutor;

/** Every port is the same shared queue. */
final class SharedQueueBackend implements Backend {
  private final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1));
  private final Port port;

  SharedQueueBackend(int slots) {
    port = FencelineBackend.portOf(executor.queue("shared").shared().capacity(slots).open());
  }

  @Override
  public Port open() {
    return port;
  }

  @Override
  public void stop() {
    executor.close();
  }
}
