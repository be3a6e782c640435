package dev.fenceline.jmh.scenarios;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.peers.Backend;
import dev.fenceline.jmh.peers.KeyedBackend;
import dev.fenceline.jmh.peers.KeyedPeer;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Producers that pick a key at random for each task, and threads that run the tasks. */
public class Keys extends Scenario {
  static final int THREADS = 2;

  @Param({"FENCELINE"})
  public KeyedPeer peer = KeyedPeer.FENCELINE;

  @Param({"" + THREADS})
  public int threads;

  /** They are the multiples of {@link #spacing}, so that a scenario can put them on one stripe. */
  @Param({"10000"})
  public int keys;

  @Param({"1"})
  public int spacing;

  /** The share of the tasks that goes to the first key, besides its even share. */
  @Param({"0"})
  public int hotPercent;

  @Param({"1"})
  public int producers;

  @Param({"FRESH_IN_PARALLEL"})
  public Work work = Work.FRESH_IN_PARALLEL;

  private final Load load = new Load();

  /**
   * What {@link Work#run} will be once all that the producers have counted has run. They raise it.
   */
  private final AtomicLong expected = new AtomicLong();

  private @Nullable KeyedBackend backend;

  @Benchmark
  public void saturate() throws InterruptedException {
    watch();
  }

  @Override
  void start() {
    backend = peer.start(threads);
    expected.set(Work.run());
    for (int i = 0; i < producers; i++) {
      load.add(new RandomKeys(backend, i), work, 0);
    }
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
    requireNonNull(backend).ending().run();
  }

  /** Gives a peer Fenceline's default bound. */
  private final class RandomKeys implements Backend.Port {
    private static final int STRIDE = 1024;
    private static final long PAUSE_NANOS = 50_000;

    private final KeyedBackend target;
    private final SplittableRandom random;
    private final long mostPending = Math.min(65_536, (long) keys * SLOTS);
    private int uncounted;

    RandomKeys(KeyedBackend target, int seed) {
      this.target = target;
      this.random = new SplittableRandom(seed);
    }

    @Override
    public void enqueue(Runnable command) {
      boolean isHot = hotPercent > 0 && random.nextInt(100) < hotPercent;
      target.adder().accept(isHot ? 0 : random.nextInt(keys) * spacing, command);
      if (++uncounted == STRIDE) {
        awaitAtMost(target.isBounded() ? Long.MAX_VALUE : mostPending);
      }
    }

    @Override
    public void synchronize() {
      awaitAtMost(0);
    }

    private void awaitAtMost(long pending) {
      expected.addAndGet(uncounted);
      uncounted = 0;
      while (expected.get() - Work.run() > pending) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }
}
