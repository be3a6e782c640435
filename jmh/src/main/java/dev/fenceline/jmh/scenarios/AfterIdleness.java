package dev.fenceline.jmh.scenarios;

import dev.fenceline.jmh.peers.Backend;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Setup;

/** A round trip after 100 ms with none. */
@BenchmarkMode(Mode.SampleTime)
public class AfterIdleness extends Caller {
  @Benchmark
  public void call() throws InterruptedException {
    roundTrip(Work.CONSTANT);
  }

  @Setup(Level.Invocation)
  public void rest() throws InterruptedException {
    Thread.sleep(100);
  }

  @Override
  void start() throws InterruptedException {
    Backend backend = peer.start(1, SLOTS);
    connect(backend, backend.open());
    // This is long enough for the consumer to park, so that its wake-up is compiled too.
    rehearse(100_000);
  }
}
