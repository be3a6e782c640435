package dev.fenceline.jmh.scenarios;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.jmh.peers.FencelineBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;

/** A completion that releases one queue, on a timeline whose later values many others wait for. */
@BenchmarkMode(Mode.AverageTime)
public class ManyWaiters extends Scenario {
  public enum Waiting {
    NOBODY,
    FUTURES,
    THREADS
  }

  private static final long FAR = Long.MAX_VALUE / 2;
  private static final int STACK_BYTES = 128 * 1024;

  @Param public Waiting waiting = Waiting.NOBODY;

  @Param({"10000"})
  public int waiters;

  private final FencelineBackend backend = new FencelineBackend(SLOTS);
  private final SoftwareQueue<Runnable> queue = backend.executor.newQueue("next");
  private final Timeline timeline = Timeline.create("crowded");
  private final List<Future<?>> crowd = new ArrayList<>();

  @Benchmark
  public void complete() throws InterruptedException {
    queue.waitFor(timeline.at(++sent));
    queue.enqueue(Work.CONSTANT.command(0));
    timeline.signal(sent);
    queue.synchronize();
  }

  @Override
  void start() {
    for (int i = 0; i < waiters && waiting != Waiting.NOBODY; i++) {
      Event event = timeline.at(FAR + i);
      crowd.add(waiting == Waiting.FUTURES ? event.toCompletableFuture() : threadAt(event));
    }
  }

  @Override
  void handOver() {
    queue.handOver();
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    timeline.signal(FAR + waiters);
    for (Future<?> waiter : crowd) {
      waiter.get();
    }
    backend.stop();
  }

  private static Future<?> threadAt(Event event) {
    FutureTask<Event> wait =
        new FutureTask<>(
            () -> {
              event.synchronize();
              return event;
            });
    new Thread(null, wait, "waiter", STACK_BYTES).start();
    return wait;
  }
}
