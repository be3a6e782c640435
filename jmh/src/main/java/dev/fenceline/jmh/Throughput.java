package dev.fenceline.jmh;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Watchdog;
import dev.fenceline.executor.WorkExecutor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * No-op commands through to completion, on one consumer thread. Each producer enqueues a burst and
 * then waits for it. The peer's one queue holds as many commands as all of Fenceline's together.
 */
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(Throughput.BURST)
public class Throughput {
  static final int BURST = 1_000_000;
  private static final int DEFAULT_CAPACITY = 4096;

  @Benchmark
  public void oneFenceline(FencelineProducer producer) throws InterruptedException {
    producer.burst();
  }

  @Benchmark
  public void oneJcTools(MpscProducer producer) {
    producer.burst();
  }

  @Benchmark
  @Threads(4)
  public void fourFenceline(FencelineProducer producer) throws InterruptedException {
    producer.burst();
  }

  @Benchmark
  @Threads(4)
  public void fourJcTools(MpscProducer producer) {
    producer.burst();
  }

  @Benchmark
  @Threads(4)
  public void shared(Shared shared, Sender sender) throws InterruptedException {
    sender.burst(shared.queue);
  }

  @Benchmark
  public void watched(Watched watched, Sender sender) throws InterruptedException {
    sender.burst(watched.queue);
    watched.queue.handOver();
  }

  @State(Scope.Benchmark)
  public static class Shared extends Fenceline {
    final SoftwareQueue<Runnable> queue =
        executor.queue("shared").shared().capacity(4 * DEFAULT_CAPACITY).open();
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

  @State(Scope.Benchmark)
  public static class Fenceline {
    final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1));

    @TearDown
    public void close() {
      executor.close();
    }
  }

  @State(Scope.Thread)
  public static class FencelineProducer extends Sender {
    private SoftwareQueue<Runnable> queue;

    // JMH may run each iteration on another thread.
    @Setup(Level.Iteration)
    public void open(Fenceline shared) {
      queue = shared.executor.newQueue("producer");
    }

    @TearDown(Level.Iteration)
    public void close() {
      queue.close();
    }

    void burst() throws InterruptedException {
      burst(queue);
    }
  }

  @State(Scope.Benchmark)
  public static class Mpsc {
    @Param public MpscExecutor.Backoff backoff = MpscExecutor.Backoff.SPIN;
    MpscExecutor executor;

    @Setup
    public void start(BenchmarkParams params) {
      executor = new MpscExecutor(DEFAULT_CAPACITY * params.getThreads(), backoff);
    }

    @TearDown
    public void stop() throws InterruptedException {
      executor.stop();
    }
  }

  @State(Scope.Thread)
  public static class MpscProducer {
    private final CountingCommand command = new CountingCommand();
    private MpscExecutor executor;
    private long sent;

    @Setup
    public void connect(Mpsc shared) {
      executor = shared.executor;
    }

    void burst() {
      MpscExecutor target = executor;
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
