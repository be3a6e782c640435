package dev.fenceline.jmh.peers;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;

/** Fenceline, with every option but the capacity at its default. */
public final class FencelineBackend implements Backend {
  public final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1));
  private final int capacity;

  public FencelineBackend(int capacity) {
    this.capacity = capacity;
  }

  public static Port portOf(SoftwareQueue<Runnable> queue) {
    return new QueuePort(queue);
  }

  @Override
  public Port open() {
    return portOf(executor.queue("producer").capacity(capacity).open());
  }

  @Override
  public void stop() {
    executor.close();
  }

  private record QueuePort(SoftwareQueue<Runnable> queue) implements Port {
    @Override
    public void enqueue(Runnable command) {
      queue.enqueue(command);
    }

    @Override
    public void synchronize() throws InterruptedException {
      queue.synchronize();
    }

    @Override
    public void handOver() {
      queue.handOver();
    }
  }
}
