package dev.fenceline.jmh.scenarios;

import dev.fenceline.executor.Priority;
import dev.fenceline.jmh.peers.FencelineBackend;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Setup;

/**
 * A high-priority round trip once a millisecond, beside a producer that enqueues 4,000 and
 * synchronizes.
 */
@BenchmarkMode(Mode.SampleTime)
public class HighBesideAFence extends Caller {
  @Benchmark
  public void call() throws InterruptedException {
    roundTrip(Work.TEN_MICROSECONDS);
  }

  @Setup(Level.Invocation)
  public void pace() throws InterruptedException {
    Thread.sleep(1);
  }

  @Override
  void start() throws InterruptedException {
    FencelineBackend backend = new FencelineBackend(SLOTS);
    connect(
        backend,
        FencelineBackend.portOf(backend.executor.queue("urgent").priority(Priority.HIGH).open()));
    rehearse(0);
    load.add(backend.open(), Work.TEN_MICROSECONDS, 4);
  }
}
