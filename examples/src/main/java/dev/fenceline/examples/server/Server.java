package dev.fenceline.examples.server;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.scope.Scope;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Serves tenants on one device. Each request is a scope, with its own failure and deadline. */
final class Server implements AutoCloseable {
  private final WorkExecutor<Runnable> device = WorkExecutor.create(HostDevice.withQueues(2));
  private final BufferPool buffers;

  Server(BufferPool buffers) {
    this.buffers = buffers;
  }

  /** Runs the kernels in order on a zeroed buffer, and replies with its sum. It never blocks. */
  CompletableFuture<Long> submit(String tenant, List<Consumer<int[]>> kernels, Duration timeout) {
    try (Scope<Runnable> request = Scope.open(device, tenant)) {
      int[] buffer = request.own(buffers.borrow()).values;
      request
          .newQueue(options -> options.capacity(Math.max(1, kernels.size())))
          .enqueueAll(kernels.stream().<Runnable>map(each -> () -> each.accept(buffer)).toList());
      request.cancelAfter(timeout);
      return request.finish(() -> Arrays.stream(buffer).asLongStream().sum());
    }
  }

  /** Answers the requests that it has, and takes their buffers back. */
  @Override
  public void close() {
    device.close();
  }
}
