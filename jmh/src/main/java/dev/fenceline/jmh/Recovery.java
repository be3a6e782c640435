package dev.fenceline.jmh;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * From the enqueue of a command that fails until the caller sees that the rescue hook has begun.
 */
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@State(Scope.Thread)
public class Recovery {
  private final RuntimeException fault = new RuntimeException("fault");
  private final Semaphore rescued = new Semaphore(0);
  private WorkExecutor<Runnable> executor;
  private SoftwareQueue<Runnable> queue;

  @Setup(Level.Iteration)
  public void start() {
    executor =
        WorkExecutor.builder(HostDevice.withQueues(1))
            .rescue(1, (same, failure) -> rescued.release())
            .build();
    queue = executor.newQueue("failing");
  }

  @Benchmark
  public void rescue() throws InterruptedException {
    queue.enqueue(this::fail);
    rescued.acquire();
  }

  /** The pause lets every thread park, as they would before a real failure. */
  @TearDown(Level.Invocation)
  public void recover() {
    if (queue.reset().isEmpty()) {
      throw new IllegalStateException("the hook ran with no failure");
    }
    LockSupport.parkNanos(1_000_000);
  }

  @TearDown(Level.Iteration)
  public void close() {
    executor.close();
  }

  private void fail() {
    throw fault;
  }
}
