package dev.fenceline.jmh.scenarios;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/** A future for each command, beside {@code runAsync} on a pool of one. */
@BenchmarkMode(Mode.AverageTime)
public class Values extends Scenario {
  private static final int BURST = 20_000;

  /** Whether each future has a continuation. */
  @Param({"false"})
  public boolean continued;

  private final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1));
  private final SoftwareQueue<Runnable> queue = executor.newQueue("values");
  private final ExecutorService pool = Executors.newSingleThreadExecutor();

  @Benchmark
  @OperationsPerInvocation(BURST)
  public void burst() {
    send(BURST, queue::submit);
  }

  @Benchmark
  @OperationsPerInvocation(BURST)
  public void burstOfFutures() {
    send(BURST, command -> CompletableFuture.runAsync(command, pool));
  }

  @Benchmark
  public void one() {
    send(1, queue::submit);
  }

  @Benchmark
  public void oneOfFutures() {
    send(1, command -> CompletableFuture.runAsync(command, pool));
  }

  @Override
  void start() {}

  @Override
  void handOver() {
    queue.handOver();
  }

  @Override
  void stop() {
    pool.shutdown();
    executor.close();
  }

  private void send(int count, Function<Runnable, CompletableFuture<?>> submit) {
    CompletableFuture<?> last = sendOne(submit);
    for (int i = 1; i < count; i++) {
      last = sendOne(submit);
    }
    last.join();
  }

  private CompletableFuture<?> sendOne(Function<Runnable, CompletableFuture<?>> submit) {
    CompletableFuture<?> future = submit.apply(Work.FRESH.command(sent++));
    return continued ? future.thenRun(() -> {}) : future;
  }
}
