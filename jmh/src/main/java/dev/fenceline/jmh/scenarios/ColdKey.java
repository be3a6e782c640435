package dev.fenceline.jmh.scenarios;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.peers.Backend;
import dev.fenceline.jmh.peers.KeyedBackend;
import dev.fenceline.jmh.peers.KeyedPeer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * A round trip on a cold key once a millisecond. Two hot keys each get 4,000 tasks of 100 µs, and
 * then the next 4,000 once those have run. A peer would never come to the cold key if they had no
 * pause.
 */
@BenchmarkMode(Mode.SampleTime)
public class ColdKey extends Scenario {
  @Param({"FENCELINE"})
  public KeyedPeer peer = KeyedPeer.FENCELINE;

  private final Load load = new Load();
  private @Nullable KeyedBackend backend;
  private Backend.@Nullable Port cold;

  @Benchmark
  public void call() throws InterruptedException {
    requireNonNull(cold).synchronize();
  }

  @Setup(Level.Invocation)
  public void pace() throws InterruptedException {
    Thread.sleep(1);
  }

  @Override
  void start() {
    backend = peer.start(Keys.THREADS);
    cold = new OneKey(backend, Keys.THREADS);
    for (int key = 0; key < Keys.THREADS; key++) {
      load.add(new OneKey(backend, key), Work.HUNDRED_MICROSECONDS, 4);
    }
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
    requireNonNull(backend).ending().run();
  }

  private record OneKey(KeyedBackend backend, Integer key) implements Backend.Port {
    @Override
    public void enqueue(Runnable command) {
      backend.adder().accept(key, command);
    }

    @Override
    public void synchronize() throws InterruptedException {
      CountDownLatch ran = new CountDownLatch(1);
      enqueue(ran::countDown);
      ran.await();
    }
  }
}
