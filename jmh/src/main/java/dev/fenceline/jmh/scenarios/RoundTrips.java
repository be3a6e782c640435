package dev.fenceline.jmh.scenarios;

import dev.fenceline.jmh.peers.Backend;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;

/** Round trips, one straight after another. */
@BenchmarkMode(Mode.SampleTime)
public class RoundTrips extends Caller {
  @Benchmark
  public void call() throws InterruptedException {
    roundTrip(Work.FRESH);
  }

  @Benchmark
  public void callConstant() throws InterruptedException {
    roundTrip(Work.CONSTANT);
  }

  @Override
  void start() {
    Backend backend = peer.start(1, SLOTS);
    connect(backend, backend.open());
  }
}
