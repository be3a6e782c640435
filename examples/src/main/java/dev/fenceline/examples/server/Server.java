package dev.fenceline.examples.server;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Serves tenants on one device. Each request gets a queue of its own, and so its own failure and
 * its own deadline, whichever pool thread handles it.
 */
final class Server implements AutoCloseable {
  private static final int POOL_THREADS = 4;

  private final WorkExecutor<Runnable> device = WorkExecutor.create(HostDevice.withQueues(2));
  private final ExecutorService pool = Executors.newFixedThreadPool(POOL_THREADS);
  private final BufferPool buffers;

  Server(BufferPool buffers) {
    this.buffers = buffers;
  }

  /** Runs the kernels in order on a zeroed buffer, and replies with its sum. */
  Future<Reply> submit(String tenant, List<Consumer<int[]>> kernels, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    return pool.submit(() -> handle(tenant, kernels, deadline));
  }

  /** Answers the requests that it has, and then waits for their commands. */
  @Override
  public void close() {
    pool.shutdown();
    try {
      pool.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
      device.close();
    } catch (InterruptedException e) {
      device.abort();
      Thread.currentThread().interrupt();
    }
  }

  private Reply handle(String tenant, List<Consumer<int[]>> kernels, long deadline)
      throws InterruptedException {
    int[] buffer = buffers.borrow(deadline - System.nanoTime());
    if (buffer == null) {
      return new Reply(Reply.Outcome.TIMED_OUT, "no buffer came free");
    }
    AtomicLong sum = new AtomicLong();
    List<Runnable> commands = new ArrayList<>();
    commands.add(() -> Arrays.fill(buffer, 0));
    kernels.forEach(kernel -> commands.add(() -> kernel.accept(buffer)));
    commands.add(() -> sum.set(Arrays.stream(buffer).asLongStream().sum()));

    SoftwareQueue<Runnable> queue = device.queue(tenant).capacity(commands.size()).open();
    try {
      queue.enqueueAll(commands);
      if (queue.synchronize(Duration.ofNanos(deadline - System.nanoTime()))) {
        return new Reply(Reply.Outcome.DONE, sum.toString());
      }
      return new Reply(Reply.Outcome.TIMED_OUT, "the deadline passed");
    } catch (CommandFailedException failure) {
      return new Reply(
          Reply.Outcome.FAILED,
          "kernel %d threw %s".formatted(failure.position(), failure.getCause()));
    } finally {
      queue.cancel(); // Drops what has not begun. Unlike close(), neither call waits for the rest.
      buffers.returnOnceSettled(buffer, queue.closeAsync());
    }
  }
}
