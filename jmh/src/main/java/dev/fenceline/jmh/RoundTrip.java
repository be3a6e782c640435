package dev.fenceline.jmh;

import dev.fenceline.examples.baseline.BusyCommand;
import dev.fenceline.examples.baseline.Flood;
import dev.fenceline.examples.baseline.StreamRuntime;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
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
  public boolean flooded(Caller caller, Flooder flooder) throws InterruptedException {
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
    StreamRuntime runtime;
    private StreamRuntime.Stream stream;
    private long sent;
    private boolean caughtUp;

    @Setup(Level.Iteration)
    public void start() {
      runtime = contender.start();
      stream = runtime.open("caller", 0);
    }

    @TearDown(Level.Iteration)
    public void close() {
      if (caughtUp) {
        counter.requireRuns(sent);
      }
      runtime.close();
    }

    boolean roundTrip(Runnable command) throws InterruptedException {
      stream.enqueue(command);
      sent++;
      caughtUp = stream.synchronize(PATIENCE);
      return caughtUp;
    }
  }

  @State(Scope.Thread)
  public static class Flooder {
    private Flood flood;

    @Setup(Level.Iteration)
    public void start(Caller caller) throws InterruptedException {
      flood = Flood.start(caller.runtime.open("flood", 0));
    }

    /** Takes the caller, so that JMH stops the flood before it closes the runtime. */
    @TearDown(Level.Iteration)
    public void stop(Caller caller) throws InterruptedException, ExecutionException {
      flood.stop();
    }
  }
}
