package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An executor's totals, and its listener for failures. */
@Tag(Rig.HOST_ONLY)
class TotalsTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Exception cause = new Exception("on purpose");
  private final List<CommandFailedException> heard = new CopyOnWriteArrayList<>();
  private final WorkExecutor<Runnable> executor =
      rig.build(rig.builder(rig.newDevice(2)).failureListener(heard::add));

  @Test
  void theyKeepWhatClosedAndDroppedQueuesDid() throws Exception {
    try (SoftwareQueue<Runnable> closed = executor.newQueue("closed", 0)) {
      closed.enqueueAll(Collections.nCopies(3, Rig.NO_OP));
    }
    Rig.untilCollected(runOnADroppedQueue());
    SoftwareQueue<Runnable> cancelled = executor.newQueue("cancelled", 1);
    cancelled.waitFor(Timeline.create("never").at(1));
    cancelled.enqueue(Rig.NO_OP);
    assertThat(executor.totals())
        .hasToString(
            "Totals[1 queues, depth 2, accepted 6, finished 4, failed 0, skipped 0, in doubt 0,"
                + " full for PT0S]");

    cancelled.cancel();
    cancelled.close();

    assertThat(executor.totals())
        .hasToString(
            "Totals[0 queues, depth 0, accepted 6, finished 6, failed 0, skipped 1, in doubt 0,"
                + " full for PT0S]");
    assertThat(heard).isEmpty();
  }

  private WeakReference<?> runOnADroppedQueue() throws InterruptedException {
    SoftwareQueue<Runnable> dropped = executor.newQueue("dropped", 0);
    dropped.enqueue(Rig.NO_OP);
    dropped.synchronize();
    return new WeakReference<>(dropped.control());
  }

  @Test
  @Tag(Rig.LENGTHY)
  void underLoadTheyNeverFallAndCountNothingTwice() throws Exception {
    int queues = 5000;
    FutureTask<?> load =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < queues; i++) {
                try (SoftwareQueue<Runnable> queue = executor.newQueue("q")) {
                  queue.enqueueAll(Collections.nCopies(20, Rig.NO_OP));
                }
              }
              return null;
            });
    rig.newThread(load).start();

    for (Totals before = executor.totals(); !load.isDone(); ) {
      Totals now = executor.totals();
      assertThat(now.accepted()).isBetween(before.accepted(), 20L * queues);
      assertThat(now.finished()).isBetween(before.finished(), now.accepted());
      before = now;
    }

    load.get();
    assertThat(executor.totals().accepted()).isEqualTo(20L * queues);
    assertThat(executor.totals().depth()).isZero();
  }

  @Test
  void aProducerThatIsStillBlockedCounts() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(1).open();
    Gate gate = rig.hold(queue);
    Call producer = Call.blocked(() -> queue.enqueue(Rig.NO_OP));
    Duration whileBlocked = executor.totals().timeFull();

    gate.open();
    producer.join();
    queue.close();

    assertThat(whileBlocked).isPositive().isLessThanOrEqualTo(executor.totals().timeFull());
    assertThat(executor.totals().timeFull()).isEqualTo(executor.totals().timeFull());
  }

  static Stream<ErrorPolicy> policies() {
    return Stream.of(
        ErrorPolicy.failFast(), ErrorPolicy.failAtBarrier(), ErrorPolicy.reportTo(failure -> {}));
  }

  @ParameterizedTest
  @MethodSource("policies")
  void aFailureIsCountedAndHeardOnceUnderEveryPolicy(ErrorPolicy policy) throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").errorPolicy(policy).open();
    SoftwareQueue<Runnable> dependant = executor.newQueue("dependant");
    queue.enqueue(Rig.throwing(cause));
    dependant.waitFor(queue.record());

    dependant.record().settled().synchronize();

    assertThat(executor.totals().failed()).isOne();
    assertThat(heard).hasSize(1);
    assertThat(heard.get(0))
        .hasMessage("queue 'q' had a command fail at position 0")
        .hasCause(cause);
  }

  @Test
  void theFailedTasksOfAViewCountAndLeaveItsQueueSound() throws Exception {
    Thread.UncaughtExceptionHandler quiet = (thread, thrown) -> rig.ran.add("uncaught");
    rig.threads.forEach(thread -> thread.setUncaughtExceptionHandler(quiet));
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    ExecutorService view = SoftwareQueue.asExecutorService(queue);

    view.execute(Rig.throwing(cause));
    assertThatThrownBy(view.submit(Rig.throwing(cause))::get)
        .isInstanceOf(ExecutionException.class);

    assertThat(List.of(executor.totals().failed(), queue.stats().failed())).containsOnly(2L);
    assertThat(heard).hasSize(2).allMatch(failure -> failure.getCause().equals(cause));
    assertThat(heard.get(0)).hasMessage("queue 'q' had a task fail");
    assertThat(rig.ran).containsExactly("uncaught");
    queue.synchronize();
  }

  @Test
  void aTaskThatIsAFutureCountsOnceWhoeverMadeIt() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    ExecutorService view = SoftwareQueue.asExecutorService(queue);
    FutureTask<Void> failing = new FutureTask<>(Rig.throwing(cause), null);

    view.execute(failing);
    view.execute(failing);
    view.execute(new FutureTask<>(Rig.NO_OP, null));
    Future<?> unused = view.submit(new FutureTask<>(Rig.throwing(cause), null));
    unused = view.submit((Runnable) ForkJoinTask.adapt(Rig.throwing(cause))); // It throws as well.
    unused = new ExecutorCompletionService<Void>(view).submit(Rig.throwing(cause), null);
    queue.synchronize();

    assertThat(executor.totals().failed()).isEqualTo(4);
    assertThat(heard)
        .hasSize(4)
        .allSatisfy(failure -> assertThat(failure).hasRootCauseMessage("on purpose"));
  }

  @Test
  void aTaskOfACompletableFutureCountsIfItIsTheOneThatThrew() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    ExecutorService view = SoftwareQueue.asExecutorService(queue);
    Runnable failing = Rig.throwing(cause);
    CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
    CompletableFuture<Void> failed = CompletableFuture.failedFuture(new Exception("earlier"));
    CompletableFuture<Void> timedOut = new CompletableFuture<>();

    Object unused = CompletableFuture.runAsync(failing, view);
    unused = done.thenRunAsync(failing, view);
    unused = done.minimalCompletionStage().thenRunAsync(failing, view);
    unused =
        executor
            .newQueue("own")
            .submit(Rig.NO_OP)
            .thenRunAsync(failing, view)
            .exceptionally(e -> null)
            .join();
    unused = failed.handleAsync((value, thrown) -> run(failing), view);
    // None of these throws.
    unused = CompletableFuture.supplyAsync(() -> cause, view);
    unused = failed.whenCompleteAsync((value, thrown) -> {}, view);
    unused = failed.thenRun(failing).whenCompleteAsync((value, thrown) -> {}, view);
    unused = done.runAfterBothAsync(failed, failing, view);
    unused = timedOut.completeAsync(() -> run(() -> timedOut.completeExceptionally(cause)), view);
    queue.synchronize();

    assertThat(executor.totals().failed()).isEqualTo(5);
    assertThat(heard).hasSize(5).allSatisfy(failure -> assertThat(failure).hasCause(cause));
  }

  @Test
  void aTaskRunsThoughItsFutureRefusesToBeAsked() {
    ExecutorService view = SoftwareQueue.asExecutorService(executor.queue("q").shared().open());
    CompletableFuture<Integer> source = new Opaque<>();
    source.complete(1);

    assertThat(source.thenApplyAsync(one -> one + 1, view).join()).isEqualTo(2);
    assertThat(executor.totals().failed()).isZero();
  }

  private static final class Opaque<T> extends CompletableFuture<T> {
    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
      return new Opaque<>();
    }

    @Override
    public CompletableFuture<T> toCompletableFuture() {
      throw new UnsupportedOperationException();
    }
  }

  private static Void run(Runnable task) {
    task.run();
    return null;
  }

  @Test
  void aLostDeviceIsHeardOnce() {
    IllegalStateException bug = new IllegalStateException("on purpose");
    WorkExecutor<Runnable> doomed =
        rig.build(
            rig.builder(rig.newDevice(2))
                .failureListener(heard::add)
                .idlePolicy(
                    idleNanos -> {
                      throw bug;
                    }));

    Rig.until(() -> !doomed.isHealthy());
    Rig.failureOf(doomed::close);

    assertThat(heard).hasSize(1);
    assertThat(heard.get(0)).hasMessageEndingWith("lost its device").hasCause(bug);
  }

  @Test
  void aListenerCollectsNothingAndMayThrow() {
    WorkExecutor<Runnable> rude =
        rig.build(
            rig.builder(rig.newDevice(1))
                .failureListener(
                    failure -> {
                      throw failure;
                    }));
    rude.newQueue("q").enqueue(Rig.throwing(cause));

    assertThat(Rig.failureOf(rude::close)).hasCause(cause);
    assertThat(rig.log.get(0).getMessage()).startsWith("the failure listener threw on: queue 'q'");
    assertThat(rude.lossCause()).isEmpty();
  }
}
