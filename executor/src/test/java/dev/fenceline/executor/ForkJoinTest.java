package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.cluster.ClusterLaunch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each wait lets a pool of one worker run the task that ends it. */
@Tag(Rig.HOST_ONLY)
class ForkJoinTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(1);
  private final SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(2).open();
  private final CompletableFuture<Void> input = new CompletableFuture<>();

  interface Wait {
    void on(ForkJoinTest test) throws Exception;
  }

  static List<Named<Wait>> waits() {
    return List.of(
        Named.of("queue.synchronize", test -> test.queue.synchronize()),
        Named.of("timed", test -> assertThat(test.queue.synchronize(Duration.ofDays(1))).isTrue()),
        Named.of("event.synchronize", test -> test.queue.record().settled().synchronize()),
        Named.of("executor.synchronize", test -> test.executor.synchronize()),
        Named.of("awaitConsumed", test -> test.queue.awaitConsumed()),
        Named.of("queue.close", test -> test.queue.close()),
        Named.of("executor.close", test -> test.executor.close()),
        Named.of("a future", test -> test.queue.record().toCompletableFuture().join()),
        Named.of("a full owned queue", ForkJoinTest::overfillAnOwnedQueue),
        Named.of("behind another blocked producer", ForkJoinTest::enqueueSecondInLine),
        Named.of("a continuation at a close", ForkJoinTest::closeBesideAContinuation),
        Named.of("Future.get", test -> test.service().submit(() -> 1).get()),
        Named.of("invokeAll", test -> test.service().invokeAll(List.of(() -> 1))),
        Named.of("awaitTermination", ForkJoinTest::awaitTermination),
        Named.of(
            "a cluster launch", test -> ClusterLaunch.of(1, 1, member -> test.input.join()).run()));
  }

  @ParameterizedTest
  @MethodSource("waits")
  void aWorkerThatWaitsIsReplaced(Wait wait) throws Exception {
    queue.waitFor(Event.from(input));
    ForkJoinPool pool = new ForkJoinPool(1);
    try {
      runAheadOfItsInput(pool, wait).get();
    } finally {
      pool.shutdown();
    }
    assertThat(input).isDone();
  }

  @Test
  void aPoolWithNoThreadToSpareStillLetsItWait() throws Exception {
    queue.waitFor(Event.from(input));
    ForkJoinPool pool =
        new ForkJoinPool(
            1,
            ForkJoinPool.defaultForkJoinWorkerThreadFactory,
            null,
            false,
            1,
            1,
            1,
            null,
            1,
            TimeUnit.DAYS);
    AtomicReference<Thread> worker = new AtomicReference<>();
    Future<Boolean> task =
        pool.submit(
            () -> {
              worker.set(Thread.currentThread());
              queue.synchronize();
              return true;
            });
    Rig.until(
        () -> worker.get() != null && (task.isDone() || Call.isParkedInLibrary(worker.get())));

    input.complete(null);

    assertThat(task.get()).isTrue();
    pool.shutdown();
  }

  /** The result is a plain future, since waiting on a pool's own task could run the input. */
  private Future<?> runAheadOfItsInput(ForkJoinPool pool, Wait wait) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    pool.execute(
        () -> {
          pool.execute(() -> input.complete(null));
          try {
            wait.on(this);
            done.complete(null);
          } catch (Throwable thrown) {
            done.completeExceptionally(thrown);
          }
        });
    return done;
  }

  private ExecutorService service() {
    return SoftwareQueue.asExecutorService(queue);
  }

  private void overfillAnOwnedQueue() {
    SoftwareQueue<Runnable> owned = executor.queue("owned").capacity(1).open();
    owned.waitFor(Event.from(input));
    owned.enqueue(Rig.NO_OP);
  }

  private void enqueueSecondInLine() {
    queue.enqueue(Rig.NO_OP);
    Call.blocked(() -> queue.enqueue(Rig.NO_OP));
    queue.enqueue(Rig.NO_OP);
  }

  private void closeBesideAContinuation() throws InterruptedException {
    WorkExecutor<Runnable> second = rig.start(1);
    SoftwareQueue<Runnable> source = second.newQueue("source");
    Gate gate = rig.hold(source);
    Future<?> unused = source.record().toCompletableFuture().thenRun(input::join);
    gate.open();
    second.close();
  }

  private void awaitTermination() throws InterruptedException {
    service().shutdown();
    assertThat(service().awaitTermination(1, TimeUnit.DAYS)).isTrue();
  }
}
