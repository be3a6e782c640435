package dev.fenceline.jmh.scenarios;

import dev.fenceline.jmh.peers.Backend;
import dev.fenceline.jmh.peers.Peer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;

/** An executor's whole life, in a JVM that has loaded and compiled none of it. */
@BenchmarkMode(Mode.SingleShotTime)
public class NewJvm extends Scenario {
  private static final int COMMANDS = 1_000_000;
  private static final int ROUND_TRIPS = 20_000;
  private static final int FEW = 4;

  @Param({"FENCELINE"})
  public Peer peer = Peer.FENCELINE;

  /** Whether a few commands have loaded the classes first, which leaves only the compiling. */
  @Param({"false"})
  public boolean loaded;

  @Benchmark
  public void commands() throws InterruptedException {
    Backend backend = peer.start(1, SLOTS);
    Backend.Port port = backend.open();
    for (int i = 0; i < COMMANDS; i++) {
      port.enqueue(Work.FRESH.command(sent++));
    }
    port.synchronize();
    backend.stop();
  }

  @Benchmark
  public void roundTrips() throws InterruptedException {
    Backend backend = peer.start(1, SLOTS);
    Backend.Port port = backend.open();
    for (int i = 0; i < ROUND_TRIPS; i++) {
      port.call(Work.FRESH.command(sent++));
    }
    backend.stop();
  }

  @Override
  void start() throws InterruptedException {
    if (loaded) {
      Backend backend = peer.start(1, FEW);
      Backend.Port port = backend.open();
      for (int i = 0; i < 4 * FEW; i++) {
        port.enqueue(Work.FRESH.command(sent++));
      }
      port.synchronize();
      backend.stop();
    }
  }

  @Override
  void stop() {}
}
