package dev.fenceline.jmh.scenarios;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.jmh.peers.FencelineBackend;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Client threads, each of which opens a queue for one request after another, and synchronizes. */
public class Clients extends Scenario {
  private static final int COMMANDS_A_REQUEST = 25;

  @Param({"100"})
  public int clients;

  private final FencelineBackend backend = new FencelineBackend(SLOTS);
  private final Load load = new Load();

  @Benchmark
  public void saturate() throws InterruptedException {
    watch();
  }

  @Override
  void start() {
    for (int i = 0; i < clients; i++) {
      load.repeat("client", this::request);
    }
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
    backend.stop();
  }

  private int request() throws InterruptedException {
    try (SoftwareQueue<Runnable> queue = backend.executor.newQueue("request")) {
      for (int i = 0; i < COMMANDS_A_REQUEST; i++) {
        queue.enqueue(Work.TEN_MICROSECONDS.command(i));
      }
      queue.synchronize();
    }
    return COMMANDS_A_REQUEST;
  }
}
