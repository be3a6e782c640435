package dev.fenceline.examples.server;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.memory.BufferPool;
import dev.fenceline.executor.scope.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** Serves tenants on one device. Each request is a scope, with its own failure and deadline. */
final class Server implements AutoCloseable {
  private final WorkExecutor<Runnable> device = WorkExecutor.create(HostDevice.withQueues(2));
  private final BufferPool<int[]> buffers;
  private final long bytes;

  /**
   * It has room for so many requests, each with a buffer whose length is a power of two from 16.
   */
  Server(int requests, int length) {
    bytes = (long) Integer.BYTES * length;
    buffers = BufferPool.create(size -> new int[length], buffer -> {}, requests * bytes);
  }

  /** Runs the kernels in order on a zeroed buffer, and replies with its sum. It never blocks. */
  CompletableFuture<Long> submit(String tenant, List<Consumer<int[]>> kernels, Duration timeout) {
    try (Scope<Runnable> request = Scope.open(device, tenant)) {
      SoftwareQueue<Runnable> queue =
          request.newQueue(options -> options.capacity(1 + kernels.size()));
      int[] buffer =
          buffers
              .tryAcquire(queue, bytes)
              .orElseThrow(
                  () -> new RejectedExecutionException("all buffers are in use: try again later"));
      request.own(() -> buffers.release(queue, buffer));
      List<Runnable> commands = new ArrayList<>(List.of(() -> Arrays.fill(buffer, 0)));
      kernels.forEach(kernel -> commands.add(() -> kernel.accept(buffer)));
      queue.enqueueAll(commands); // One by one, an early failure would refuse the next.
      request.cancelAfter(timeout);
      return request.finish(() -> Arrays.stream(buffer).asLongStream().sum());
    }
  }

  long buffersInUse() {
    return buffers.stats().acquiredBytes() / bytes;
  }

  /** Answers the requests that it has, and takes their buffers back. */
  @Override
  public void close() {
    device.close();
  }
}
