package dev.fenceline.jmh.scenarios;

import dev.fenceline.jmh.peers.Peer;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.annotations.Benchmark;

/** The fastest that two hot keys can be: two threads that run the same tasks in a loop. */
public class BareThreads extends Scenario {
  private final Load load = new Load();

  @Benchmark
  public void noQueue() throws InterruptedException {
    watch();
  }

  @Override
  void start() {
    for (int i = 0; i < Keys.THREADS; i++) {
      load.add(Peer.NO_QUEUE.start(1, SLOTS).open(), Work.TWENTY_MICROSECONDS, 0);
    }
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
  }
}
