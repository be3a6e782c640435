package dev.fenceline.examples.baseline;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The baseline: all producers share one queue and one worker, which feeds the hardware queues. It
 * keeps the two defects of the accelerator runtime that it is modelled on, tt-metal.
 *
 * <ol>
 *   <li>A wait for an event is itself queued as work, so the worker blocks in it.
 *   <li>Synchronize pushes a no-op, polls the common queue for emptiness with 10 µs sleeps, and
 *       then drains the whole hardware queue.
 * </ol>
 */
public final class PollingRuntime implements StreamRuntime {
  private static final long POLL_NANOS = 10_000;

  private final TaskThread worker = new TaskThread("polling-worker");
  private final List<TaskThread> hardware;

  public PollingRuntime(int hardwareQueues) {
    hardware =
        IntStream.range(0, hardwareQueues)
            .mapToObj(i -> new TaskThread("polling-device-" + i))
            .toList();
  }

  @Override
  public Stream open(String name, int hardwareQueue) {
    return new PollingStream(hardware.get(hardwareQueue));
  }

  /** Drops whatever is still queued. */
  @Override
  public void close() {
    worker.stop();
    hardware.forEach(TaskThread::stop);
  }

  private final class PollingStream implements Stream {
    private final TaskThread device;

    PollingStream(TaskThread device) {
      this.device = device;
    }

    @Override
    public void enqueue(Runnable command) throws InterruptedException {
      worker.put(() -> device.put(command::run));
    }

    @Override
    public void awaitEvent() throws InterruptedException {
      CountDownLatch event = new CountDownLatch(1);
      CountDownLatch waited = new CountDownLatch(1);
      enqueue(event::countDown);
      worker.put(
          () -> {
            event.await();
            waited.countDown();
          });
      waited.await();
    }

    @Override
    public boolean synchronize(Duration timeout) throws InterruptedException {
      long deadline = System.nanoTime() + timeout.toNanos();
      worker.put(() -> {}); // Once the worker has taken this, it is done with all before it.
      while (!worker.isEmpty()) {
        if (System.nanoTime() - deadline > 0) {
          return false;
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
      CountDownLatch drained = new CountDownLatch(1);
      device.put(drained::countDown);
      return drained.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }
}
