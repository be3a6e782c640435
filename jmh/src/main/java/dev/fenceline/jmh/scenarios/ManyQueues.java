package dev.fenceline.jmh.scenarios;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.peers.Backend;
import dev.fenceline.jmh.peers.Peer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** One producer, which picks one of many queues at random for each fresh command. */
public class ManyQueues extends Scenario {
  /** This bound is for all queues together. */
  private static final int MOST_PENDING = 65_536;

  @Param({"FENCELINE"})
  public Peer peer = Peer.FENCELINE;

  @Param({"10000"})
  public int queues;

  private final Load load = new Load();
  private @Nullable Backend backend;

  @Benchmark
  public void saturate() throws InterruptedException {
    watch();
  }

  @Override
  void start() {
    backend = peer.start(1, SLOTS);
    load.add(new RandomPort(Stream.generate(backend::open).limit(queues).toList()), Work.FRESH, 0);
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
    requireNonNull(backend).stop();
  }

  private static final class RandomPort implements Backend.Port {
    private final List<Backend.Port> ports;
    private final SplittableRandom random = new SplittableRandom(1);

    /** What {@link Work#run} will be once all that was sent has run. */
    private long expected = Work.run();

    RandomPort(List<Backend.Port> ports) {
      this.ports = ports;
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    public void enqueue(Runnable command) throws InterruptedException {
      ports.get(random.nextInt(ports.size())).enqueue(command);
      if (++expected % (MOST_PENDING / 2) == 0) {
        while (expected - Work.run() > MOST_PENDING / 2) {
          Thread.yield();
        }
      }
    }

    @Override
    public void synchronize() throws InterruptedException {
      for (Backend.Port port : ports) {
        port.synchronize();
      }
    }
  }
}
