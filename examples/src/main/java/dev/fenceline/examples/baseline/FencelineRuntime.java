package dev.fenceline.examples.baseline;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.time.Duration;
import java.util.stream.Stream;

/** Fenceline on a host device, with default settings. */
public final class FencelineRuntime implements StreamRuntime {
  private final WorkExecutor<Runnable> executor;

  public FencelineRuntime(int hardwareQueues) {
    executor = WorkExecutor.create(HostDevice.withQueues(hardwareQueues));
  }

  @Override
  public Stream open(String name, int hardwareQueue) {
    SoftwareQueue<Runnable> queue = executor.newQueue(name, hardwareQueue);
    return new Stream() {
      @Override
      public void enqueue(Runnable command) {
        queue.enqueue(command);
      }

      @Override
      public void awaitEvent() throws InterruptedException {
        queue.record().synchronize();
      }

      @Override
      public boolean synchronize(Duration timeout) throws InterruptedException {
        return queue.synchronize(timeout);
      }
    };
  }

  @Override
  public void close() {
    executor.close();
  }
}
