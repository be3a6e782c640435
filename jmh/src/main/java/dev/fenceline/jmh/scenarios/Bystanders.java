package dev.fenceline.jmh.scenarios;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.jmh.peers.FencelineBackend;
import dev.fenceline.queues.Uninterruptibly;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** One saturating producer, beside others that should cost it nothing. */
public class Bystanders extends Scenario {
  public enum Others {
    /** A thread that waits for a queue, which waits for an event. */
    WAITER,
    IDLE_QUEUES
  }

  private static final int QUEUES = 10_000;

  @Param public Others others = Others.WAITER;

  private final FencelineBackend backend = new FencelineBackend(SLOTS);
  private final Timeline end = Timeline.create("end");
  private final Load load = new Load();
  private final List<SoftwareQueue<Runnable>> idle = new ArrayList<>(QUEUES);

  @Benchmark
  public void saturate() throws InterruptedException {
    watch();
  }

  @Override
  void start() {
    if (others == Others.WAITER) {
      SoftwareQueue<Runnable> held = backend.executor.newQueue("held");
      held.waitFor(end.at(1));
      new Thread(() -> Uninterruptibly.await(held::synchronize), "waiter").start();
    } else {
      long before = Usage.liveHeap();
      IntStream.range(0, QUEUES).forEach(i -> idle.add(backend.executor.newQueue("idle")));
      Usage.note(Usage.BYTES_A_QUEUE, (double) (Usage.liveHeap() - before) / idle.size(), "B");
    }
    load.add(backend.open(), Work.CONSTANT, 0);
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
    end.signal(1);
    backend.stop();
  }
}
