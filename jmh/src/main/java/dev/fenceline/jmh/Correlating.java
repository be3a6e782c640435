package dev.fenceline.jmh;

import dev.fenceline.device.clock.Correlation;
import dev.fenceline.device.clock.ModelClock;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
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
 * How tightly two live host devices with 1 µs ticks can be correlated. The counters are the result,
 * and the time is that for both. The pair is judged at the end, when the first's samples have aged.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@State(Scope.Thread)
public class Correlating {
  private static final Duration PRECISION = Duration.ofNanos(450);
  private static final Duration TIMEOUT = Duration.ofSeconds(1);
  private static final ModelClock CLOCK = ModelClock.exact().withTick(Duration.ofNanos(1000));

  private final WorkExecutor<Runnable> slow =
      WorkExecutor.create(HostDevice.withQueues(1, CLOCK.withDriftPpm(-10)));
  private final WorkExecutor<Runnable> fast =
      WorkExecutor.create(HostDevice.withQueues(1, CLOCK.withDriftPpm(10)));

  @AuxCounters(AuxCounters.Type.EVENTS)
  @State(Scope.Thread)
  public static class Radii {
    public long pairs;
    public long deviceNanos;
    public long pairNanos;
    public long devicesWithinOneMicro;
    public long pairsWithinTwoMicros;

    @Setup(Level.Iteration)
    public void clear() {
      pairs = deviceNanos = pairNanos = devicesWithinOneMicro = pairsWithinTwoMicros = 0;
    }
  }

  @Benchmark
  public void correlate(Radii radii) throws InterruptedException {
    Correlation first = correlationOf(slow);
    Correlation second = correlationOf(fast);
    long now = System.nanoTime();
    long device = second.offsetAt(now).radius();
    long pair = second.offsetAt(now).minus(first.offsetAt(now)).radius();
    radii.pairs++;
    radii.deviceNanos += device;
    radii.pairNanos += pair;
    radii.devicesWithinOneMicro += device <= 1000 ? 1 : 0;
    radii.pairsWithinTwoMicros += pair <= 2000 ? 1 : 0;
  }

  @TearDown
  public void close() {
    slow.close();
    fast.close();
  }

  private static Correlation correlationOf(WorkExecutor<Runnable> executor)
      throws InterruptedException {
    try (SoftwareQueue<Runnable> queue = executor.newQueue("clock")) {
      return queue.correlate(PRECISION, TIMEOUT);
    }
  }
}
