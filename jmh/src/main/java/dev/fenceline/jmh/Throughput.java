package dev.fenceline.jmh;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Watchdog;
import dev.fenceline.executor.WorkExecutor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Measures the rate of no-ops under a watchdog. The producer enqueues a burst and then waits for
 * it.
 */
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(Throughput.BURST)
public class Throughput {
  static final int BURST = 1_000_000;

  @Benchmark
  public void watched(Watched watched, Sender sender) throws InterruptedException {
    sender.burst(watched.queue);
    watched.queue.handOver();
  }

  @State(Scope.Benchmark)
  public static class Watched {
    final WorkExecutor<Runnable> executor =
        WorkExecutor.builder(HostDevice.withQueues(1))
            .watchdog(Watchdog.reportAfter(Duration.ofSeconds(10)))
            .build();
    final SoftwareQueue<Runnable> queue = executor.newQueue("watched");

    @TearDown
    public void close() {
      executor.close();
    }
  }

  @State(Scope.Thread)
  public static class Sender {
    private final CountingCommand command = new CountingCommand();
    private long sent;

    void burst(SoftwareQueue<Runnable> target) throws InterruptedException {
      Runnable noOp = command;
      for (int i = 0; i < BURST; i++) {
        target.enqueue(noOp);
      }
      target.synchronize();
      sent += BURST;
      command.requireRuns(sent);
    }
  }
}
