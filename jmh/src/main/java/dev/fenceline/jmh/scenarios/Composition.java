package dev.fenceline.jmh.scenarios;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Queues and events put together, beside the same thing in futures. */
@BenchmarkMode(Mode.AverageTime)
public class Composition extends Scenario {
  private static final int HOPS = 1000;
  private static final int SHORT_LIFE = 4;

  /** Hardware queue 0 is for the short-lived queues. */
  private final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(3));

  private final List<SoftwareQueue<Runnable>> exclusive =
      Stream.of(1, 2)
          .map(index -> executor.queue("hop").hardwareQueue(index).exclusive().open())
          .toList();
  private final List<ExecutorService> threads =
      Stream.generate(Executors::newSingleThreadExecutor).limit(2).toList();

  @Benchmark
  @OperationsPerInvocation(HOPS)
  public void chainOfWaits() throws InterruptedException {
    for (int hop = 0; hop < HOPS; hop++) {
      SoftwareQueue<Runnable> queue = exclusive.get(hop % 2);
      queue.waitFor(exclusive.get(1 - hop % 2).record());
      queue.enqueue(fresh());
    }
    exclusive.get((HOPS - 1) % 2).synchronize();
  }

  @Benchmark
  @OperationsPerInvocation(HOPS)
  public void chainOfFutures() {
    chain(HOPS, 2);
  }

  @Benchmark
  public void shortQueue() {
    try (SoftwareQueue<Runnable> queue = executor.newQueue("request", 0)) {
      for (int i = 0; i < SHORT_LIFE; i++) {
        queue.enqueue(fresh());
      }
    }
  }

  @Benchmark
  public void shortFutures() {
    chain(SHORT_LIFE, 1);
  }

  @Override
  void start() {}

  @Override
  void handOver() {
    exclusive.forEach(SoftwareQueue::handOver);
  }

  @Override
  void stop() {
    threads.forEach(ExecutorService::shutdown);
    executor.close();
  }

  private void chain(int length, int executors) {
    CompletableFuture<?> last = CompletableFuture.runAsync(fresh(), threads.get(0));
    for (int i = 1; i < length; i++) {
      last = last.thenRunAsync(fresh(), threads.get(i % executors));
    }
    last.join();
  }

  private Runnable fresh() {
    return Work.FRESH.command(sent++);
  }
}
