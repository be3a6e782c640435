package dev.fenceline.jmh;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.ExecutorBuilder;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Trace;
import dev.fenceline.executor.WorkExecutor;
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

/**
 * The no-ops of {@link Throughput}, with one producer, under a trace or with latencies recorded.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Throughput.BURST)
@State(Scope.Thread)
public class Observation {
  public enum Observer {
    NONE,
    TRACE,
    LATENCIES
  }

  @Param public Observer observer = Observer.NONE;

  /** Room for a whole burst, since a full trace is cheaper. */
  private final Trace trace = Trace.withCapacity(3 * Throughput.BURST);

  private WorkExecutor<Runnable> executor;
  private SoftwareQueue<Runnable> queue;

  @Setup
  public void start() {
    ExecutorBuilder<Runnable> builder = WorkExecutor.builder(HostDevice.withQueues(1));
    executor = (observer == Observer.TRACE ? builder.trace(trace) : builder).build();
    QueueBuilder<Runnable> options = executor.queue("observed");
    queue = (observer == Observer.LATENCIES ? options.recordLatencies() : options).open();
  }

  @Benchmark
  public void observe(Throughput.Sender sender) throws InterruptedException {
    sender.burst(queue);
    queue.handOver();
  }

  @TearDown(Level.Invocation)
  public void empty() {
    if (trace.dropped() > 0) {
      throw new IllegalStateException("the trace dropped " + trace.dropped() + " records");
    }
    if (observer == Observer.TRACE) {
      trace.restart();
    }
  }

  @TearDown
  public void close() {
    executor.close();
  }
}
