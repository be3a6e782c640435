package dev.fenceline.jmh.scenarios;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.peers.Backend;
import dev.fenceline.jmh.peers.Peer;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * Producers that wait only for room. With no producers, this measures an executor that has gone
 * idle.
 */
public class Saturation extends Scenario {
  @Param({"FENCELINE"})
  public Peer peer = Peer.FENCELINE;

  @Param({"1"})
  public int producers;

  @Param({"CONSTANT"})
  public Work work = Work.CONSTANT;

  @Param({"4096"})
  public int slots;

  private final Load load = new Load();
  private @Nullable Backend backend;

  @Benchmark
  public void saturate() throws InterruptedException {
    watch();
  }

  @Override
  void start() throws InterruptedException {
    backend = peer.start(Math.max(1, producers), slots);
    for (int i = 0; i < producers; i++) {
      load.add(backend.open(), work, 0);
    }
    if (producers == 0) {
      Backend.Port port = backend.open();
      port.enqueue(work.command(sent++));
      port.synchronize();
    }
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
    requireNonNull(backend).stop();
  }
}
