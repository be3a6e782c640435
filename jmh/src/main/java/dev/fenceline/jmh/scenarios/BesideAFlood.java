package dev.fenceline.jmh.scenarios;

import dev.fenceline.jmh.peers.Backend;
import dev.fenceline.jmh.peers.Peer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * A round trip once a millisecond, beside a producer that keeps its queue full. All commands take
 * 10 µs.
 */
@BenchmarkMode(Mode.SampleTime)
public class BesideAFlood extends Caller {
  /** The capacity for each of the two producers. */
  @Param({"4096"})
  public int slots;

  @Benchmark
  public void call() throws InterruptedException {
    roundTrip(Work.TEN_MICROSECONDS);
  }

  @Setup(Level.Invocation)
  public void pace() throws InterruptedException {
    Thread.sleep(1);
  }

  /** A peer's one queue holds what the flood's own does on Fenceline, and no more. */
  @Override
  void start() throws InterruptedException {
    boolean isOneQueue = peer != Peer.FENCELINE && peer != Peer.NETTY && peer != Peer.FUTURES;
    Backend backend = peer.start(2, isOneQueue ? slots / 2 : slots);
    connect(backend, backend.open());
    rehearse(0);
    load.add(backend.open(), Work.TEN_MICROSECONDS, 0);
  }
}
