package dev.fenceline.jmh;

import static java.util.Objects.requireNonNull;

import dev.fenceline.examples.baseline.BusyCommand;
import dev.fenceline.examples.baseline.Flood;
import dev.fenceline.examples.baseline.StreamRuntime;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One enqueue and one synchronize: of a no-op alone, and of a 10 µs command beside a flood. */
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class RoundTrip {
  /** Beside a flood polling never returns, so each of its samples is this long. */
  static final Duration PATIENCE = Duration.ofMillis(500);

  @Benchmark
  public void alone(Caller caller) throws InterruptedException {
    if (!caller.roundTrip(caller.counter)) {
      throw new IllegalStateException("synchronize timed out with nothing else running");
    }
  }

  @Benchmark
  public boolean flooded(FloodedCaller caller) throws InterruptedException {
    return caller.roundTrip(caller.slowCounter);
  }

  @State(Scope.Thread)
  public static class Caller {
    @Param public Contender contender = Contender.FENCELINE;

    final CountingCommand counter = new CountingCommand();
    final Runnable slowCounter =
        () -> {
          BusyCommand.TEN_MICROSECONDS.run();
          counter.run();
        };
    private StreamRuntime runtime;
    private StreamRuntime.Stream stream;
    private long sent;
    private boolean caughtUp;

    @Setup(Level.Iteration)
    public void start() throws InterruptedException {
      runtime = contender.start();
      stream = runtime.open("caller", 0);
      startNeighbours(runtime);
    }

    @TearDown(Level.Iteration)
    public void close() throws InterruptedException, ExecutionException {
      stopNeighbours();
      if (caughtUp) {
        counter.requireRuns(sent);
      }
      runtime.close();
    }

    void startNeighbours(StreamRuntime runtime) throws InterruptedException {}

    void stopNeighbours() throws InterruptedException, ExecutionException {}

    boolean roundTrip(Runnable command) throws InterruptedException {
      stream.enqueue(command);
      sent++;
      caughtUp = stream.synchronize(PATIENCE);
      return caughtUp;
    }
  }

  @State(Scope.Thread)
  public static class FloodedCaller extends Caller {
    private @Nullable Flood flood;

    @Override
    void startNeighbours(StreamRuntime runtime) throws InterruptedException {
      flood = Flood.start(runtime.open("flood", 0));
    }

    @Override
    void stopNeighbours() throws InterruptedException, ExecutionException {
      requireNonNull(flood).stop();
    }
  }
}
