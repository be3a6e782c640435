package dev.fenceline.jmh.scenarios;

import dev.fenceline.jmh.peers.Backend;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Round trips, while a third thread wants a core, as the compiler does in a JVM's first seconds.
 */
@BenchmarkMode(Mode.AverageTime)
public class BesideABusyThread extends Caller {
  @Benchmark
  public void call() throws InterruptedException {
    roundTrip(Work.FRESH);
  }

  @Override
  void start() {
    Backend backend = peer.start(1, SLOTS);
    connect(backend, backend.open());
    load.addBusyThread(() -> Blackhole.consumeCPU(1000));
  }
}
