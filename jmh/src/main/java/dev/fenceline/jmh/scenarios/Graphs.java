package dev.fenceline.jmh.scenarios;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.graph.Graph;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;

/** A hundred no-ops with dependencies, run once and waited for, on two threads. */
@BenchmarkMode(Mode.AverageTime)
public class Graphs extends Scenario {
  private static final int NODES = 100;
  private static final Runnable NO_OP = Work.FRESH_IN_PARALLEL.command(2);

  /** Each node depends on all those of the layer before. */
  @SuppressWarnings("ImmutableEnumChecker") // The lists are immutable.
  public enum Shape {
    CHAIN(Collections.nCopies(NODES, 1)),
    FAN(List.of(1, NODES - 2, 1)),
    LAYERS(Collections.nCopies(10, 10));

    private final List<Integer> layers;

    Shape(List<Integer> layers) {
      this.layers = layers;
    }
  }

  @Param({"CHAIN"})
  public Shape shape = Shape.CHAIN;

  private final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2));
  private final List<SoftwareQueue<Runnable>> queues =
      List.of(executor.newQueue("first", 0), executor.newQueue("second", 1));
  private final ExecutorService pool = Executors.newFixedThreadPool(2);
  private final ExecutorService forkJoin = new ForkJoinPool(2);
  private @Nullable Graph<Runnable, String> graph;

  @Benchmark
  public void launch() throws InterruptedException {
    requireNonNull(graph).launch(queues.get(0), "").synchronize();
    sent += NODES;
  }

  /** A queue waits for the other only where that had nodes in the layer before. */
  @Benchmark
  public void byHand() throws InterruptedException {
    SoftwareQueue<Runnable> first = queues.get(0);
    SoftwareQueue<Runnable> second = queues.get(1);
    int before = 0;
    for (int width : shape.layers) {
      Event ofSecond = before > 1 ? second.record() : null;
      if (before > 0 && width > 1) {
        second.waitFor(first.record());
      }
      if (ofSecond != null) {
        first.waitFor(ofSecond);
      }
      for (int i = 0; i < width; i++) {
        (i % 2 == 0 ? first : second).enqueue(NO_OP);
      }
      before = width;
    }
    first.synchronize();
    second.synchronize();
    sent += NODES;
  }

  @Benchmark
  public void poolFutures() {
    runAsFutures(pool);
  }

  @Benchmark
  public void forkJoinFutures() {
    runAsFutures(forkJoin);
  }

  @Override
  void start() {
    Graph.Builder<Runnable, String> builder = Graph.builder(shape.name());
    Graph.Node[] before = {};
    for (int width : shape.layers) {
      Graph.Node[] after = before;
      before =
          Stream.generate(() -> builder.add(NO_OP, after)).limit(width).toArray(Graph.Node[]::new);
    }
    graph = builder.build();
  }

  @Override
  void handOver() {
    queues.forEach(SoftwareQueue::handOver);
  }

  @Override
  void stop() {
    pool.shutdown();
    forkJoin.shutdown();
    executor.close();
  }

  private void runAsFutures(Executor threads) {
    CompletableFuture<?> before = CompletableFuture.completedFuture(null);
    for (int width : shape.layers) {
      if (width == 1) {
        before = before.thenRunAsync(NO_OP, threads);
      } else {
        CompletableFuture<?>[] layer = new CompletableFuture<?>[width];
        for (int i = 0; i < width; i++) {
          layer[i] = before.thenRunAsync(NO_OP, threads);
        }
        before = CompletableFuture.allOf(layer);
      }
    }
    before.join();
    sent += NODES;
  }
}
