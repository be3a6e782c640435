package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.queues.Uninterruptibly;
import java.io.NotSerializableException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Rig.HOST_ONLY)
class ExecutorServiceTest {
  @RegisterExtension final Rig rig = new Rig();
  private final RuntimeException boom = new RuntimeException("boom");
  private final WorkExecutor<Runnable> executor = rig.start(1);
  private final SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(4).open();
  private final ExecutorService service = SoftwareQueue.asExecutorService(queue);
  private final Callable<String> failing =
      () -> {
        throw boom;
      };

  @Test
  void tasksOfAnyThreadRunInTheQueuesOrder() throws Exception {
    queue.enqueue(rig.step("command"));
    Call.start("other", () -> service.execute(rig.step("executed"))).join();

    assertThat(service.submit(rig.step("submitted"), 7).get()).isEqualTo(7);

    assertThat(rig.ran).containsExactly("command", "executed", "submitted");
    assertThat(SoftwareQueue.asExecutorService(queue)).isSameAs(service);
  }

  @Test
  void whatATaskThrowsGoesWhereItWouldInAThreadPool() throws Exception {
    List<Throwable> uncaught = new CopyOnWriteArrayList<>();
    service.execute(
        () ->
            Thread.currentThread()
                .setUncaughtExceptionHandler((thread, thrown) -> uncaught.add(thrown)));
    service.execute(Rig.throwing(boom));

    assertThatThrownBy(service.submit(failing)::get)
        .isInstanceOf(ExecutionException.class)
        .hasCause(boom);

    assertThat(uncaught).containsExactly(boom);
    queue.synchronize();
  }

  @Test
  void shutdownRunsWhatItHasAndRejectsTheRest() throws Exception {
    Gate gate = rig.gate();
    service.execute(gate);
    Future<String> last = service.submit(() -> "last");
    Call waiter =
        Call.start("waiter", () -> assertThat(service.awaitTermination(1, TimeUnit.DAYS)).isTrue());
    assertThat(service.isShutdown()).isFalse();

    service.shutdown();

    assertThat(service.isShutdown()).isTrue();
    assertThat(service.awaitTermination(1, TimeUnit.MILLISECONDS) || service.isTerminated())
        .isFalse();
    assertThatThrownBy(() -> service.execute(Rig.NO_OP))
        .isInstanceOf(RejectedExecutionException.class);
    gate.open();
    waiter.join();
    assertThat(last).succeedsWithin(Duration.ZERO).isEqualTo("last");
    assertThat(executor.isHealthy()).isTrue();
  }

  @Test
  void shutdownNowInterruptsTheRunningTaskAndReturnsTheOthersAsGiven() throws Exception {
    Future<?> running = submitUntilInterrupted();
    Runnable executed = rig.step("executed");
    service.execute(executed);
    Future<?> submitted = service.submit(rig.step("submitted"));
    SoftwareQueue<Runnable> neighbour = executor.newQueue("neighbour");
    neighbour.enqueue(() -> rig.ran.add("interrupted: " + Thread.interrupted()));

    assertThat(service.shutdownNow()).isEqualTo(List.of(executed, submitted));

    assertThat(service.awaitTermination(1, TimeUnit.DAYS)).isTrue();
    assertThatThrownBy(running::get).hasCauseInstanceOf(InterruptedException.class);
    neighbour.synchronize();
    assertThat(rig.ran).containsExactly("interrupted: false");
    assertThat(submitted.isDone()).as("its receiver may still run it").isFalse();
  }

  @Test
  void cancellingAFutureAffectsThatTaskAlone() throws Exception {
    Future<?> running = submitUntilInterrupted();
    Future<?> queued = service.submit(rig.step("cancelled"));
    Future<Boolean> next = service.submit(Thread::interrupted);

    queued.cancel(false);
    running.cancel(true);

    assertThat(next.get()).isFalse();
    assertThat(rig.ran).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "abort", "failure"})
  void noFutureHangsWhenItsTaskIsSkipped(String how) throws Exception {
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.throwing(boom));
    Future<?> skipped = service.submit(rig.step("skipped"));
    Call any = Call.start("any", () -> service.invokeAny(List.of(() -> "skipped")));
    Rig.until(() -> LockSupport.getBlocker(any.thread) != null);

    switch (how) {
      case "cancel" -> queue.cancel();
      case "abort" -> executor.abort();
      default -> gate.open();
    }

    assertThatThrownBy(skipped::get).isInstanceOf(CancellationException.class);
    assertThat(any.thrown()).isInstanceOf(ExecutionException.class);
    assertThatThrownBy(() -> service.execute(Rig.NO_OP))
        .isInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void invokeAllAndInvokeAnyTakeMoreTasksThanTheQueueHolds() throws Exception {
    List<Callable<String>> tasks = new ArrayList<>(Collections.nCopies(20, failing));
    assertThatThrownBy(() -> service.invokeAny(tasks))
        .isInstanceOf(ExecutionException.class)
        .hasCause(boom);
    tasks.add(() -> "found");

    List<Future<String>> all = service.invokeAll(tasks);

    assertThat(all).hasSize(21).allMatch(future -> future.isDone() && !future.isCancelled());
    assertThat(all.get(20).get()).isEqualTo("found");
    assertThat(service.invokeAny(tasks, 1, TimeUnit.DAYS)).isEqualTo("found");
    assertThat(service.invokeAll(List.<Callable<String>>of())).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> service.invokeAny(List.<Callable<String>>of()));
    assertThatNullPointerException()
        .isThrownBy(() -> service.invokeAll(Arrays.asList(failing, null)));
  }

  @Test
  void aTimeoutHoldsEvenOnAFullQueueAndCancelsTheRest() throws Exception {
    rig.hold(queue);
    List<Callable<String>> tasks = Collections.nCopies(10, () -> "late");

    assertThat(service.invokeAll(tasks, 5, TimeUnit.MILLISECONDS))
        .hasSize(10)
        .allMatch(Future::isCancelled);
    assertThatThrownBy(() -> service.invokeAny(tasks, 5, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
  }

  @Test
  void aTaskThatWouldWaitForItsOwnQueueIsRefused() {
    List<Callable<Object>> waits =
        List.of(
            () -> service.submit(() -> "inner").get(),
            () -> service.invokeAny(List.of(() -> "inner")),
            () -> service.awaitTermination(1, TimeUnit.DAYS));

    for (Callable<Object> wait : waits) {
      assertThatThrownBy(service.submit(wait)::get).cause().hasMessageContaining("is refused on");
    }
  }

  @Test
  void closingTheExecutorTerminatesTheView() {
    service.execute(rig.step("ran"));

    executor.close();

    assertThat(service.isShutdown() && service.isTerminated()).isTrue();
    assertThat(rig.ran).containsExactly("ran");
  }

  @Test
  void anOwnedQueueIsRefusedWithTheRemedy() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SoftwareQueue.asExecutorService(executor.newQueue("owned")))
        .withMessageContainingAll("'owned'", "shared()");
  }

  @Test
  void shutdownNowReturnsOnlyTasksBehindAllThatRan() throws Exception {
    for (int round = 0; round < 20; round++) {
      ExecutorService racing =
          SoftwareQueue.asExecutorService(executor.queue("racing").shared().open());
      List<Integer> ran = new ArrayList<>();
      Gate gate = rig.gate();
      racing.execute(gate);
      IntStream.range(0, 2000).forEach(i -> racing.execute(() -> ran.add(i)));
      gate.awaitEntered();
      gate.open();

      List<Runnable> returned = racing.shutdownNow();

      assertThat(racing.awaitTermination(1, TimeUnit.DAYS)).isTrue();
      returned.forEach(Runnable::run);
      assertThat(ran).hasSize(2000).isSorted();
    }
  }

  @Test
  void anAbortReturnsTasksAsGivenAndOnlyOnce() throws Exception {
    rig.hold(queue);
    Runnable task = rig.step("task");
    service.execute(task);

    assertThat(executor.abort()).containsExactly(task);
    assertThat(service.shutdownNow()).isEmpty();
  }

  @Test
  void aCallbacksWaitForATaskBehindItIsRefused() {
    queue.callback(() -> Uninterruptibly.await(() -> service.invokeAll(List.of(failing))));

    assertThat(Rig.failureOf(queue::synchronize)).cause().hasMessageContaining("very callback");
  }

  private Future<?> submitUntilInterrupted() throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(1);
    Future<?> future =
        service.submit(
            () -> {
              begun.countDown();
              return new SynchronousQueue<>().take();
            });
    begun.await();
    return future;
  }

  @Test
  void aSkippedTaskOfACompletionServiceIsCancelledToo() throws Exception {
    SoftwareQueue<Runnable> shared = rig.start(1).queue("shared").shared().open();
    ExecutorCompletionService<Integer> results =
        new ExecutorCompletionService<>(SoftwareQueue.asExecutorService(shared));
    rig.hold(shared);
    Future<Integer> skipped = results.submit(() -> 1);

    shared.cancel();

    assertThat(results.take()).isSameAs(skipped).isCancelled();
  }

  @ParameterizedTest
  @ValueSource(strings = {"failure", "cancel", "abort"})
  @SuppressWarnings("FutureReturnValueIgnored") // One executor here is view::submit.
  void theCompletableFuturesOfSkippedTasksAreCancelled(String ending) throws InterruptedException {
    WorkExecutor<Runnable> own = rig.start(1);
    SoftwareQueue<Runnable> shared = own.queue("shared").shared().open();
    ExecutorService view = SoftwareQueue.asExecutorService(shared);
    Gate gate = rig.hold(shared);
    shared.enqueue(Rig.throwing(boom));
    CompletableFuture<Integer> done = CompletableFuture.completedFuture(1);
    CompletableFuture<Integer> pending = new CompletableFuture<>();
    CompletionStage<Integer> minimal = CompletableFuture.completedStage(1);
    Runnable step = rig.step("skipped");
    List<CompletableFuture<?>> behindMinimalStages =
        Stream.of(
                minimal.thenRunAsync(step, view),
                minimal.thenRunAsync(new Unserializable(), view),
                minimal.thenApplyAsync(value -> value, view),
                minimal.handleAsync((value, thrown) -> value, view),
                minimal.runAfterBothAsync(done, step, view),
                minimal.runAfterEitherAsync(pending, step, view))
            .<CompletableFuture<?>>map(CompletionStage::toCompletableFuture)
            .toList();
    List<CompletableFuture<?>> skipped =
        List.of(
            CompletableFuture.supplyAsync(() -> 1, view),
            CompletableFuture.runAsync(new Unserializable(), view),
            CompletableFuture.supplyAsync(() -> 1, view::submit),
            new CompletableFuture<Integer>().completeAsync(() -> 1, view),
            done.thenApplyAsync(value -> value, view),
            done.thenComposeAsync(value -> done, view),
            done.whenCompleteAsync((value, thrown) -> {}, view),
            done.thenCombineAsync(done, Integer::sum, view),
            pending.applyToEitherAsync(done, value -> value, view),
            done.applyToEitherAsync(pending, value -> value, view));

    switch (ending) {
      case "failure" -> gate.open();
      case "cancel" -> shared.cancel();
      default -> own.abort();
    }

    Rig.until(() -> skipped.stream().allMatch(CompletableFuture::isCancelled));
    for (CompletableFuture<?> future : behindMinimalStages) {
      assertThat(future)
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .withCauseInstanceOf(CancellationException.class);
    }
    assertThat(pending).isNotDone();
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aCompletableFutureWhoseTaskIsHandedBackCompletesWhenThatRuns() throws InterruptedException {
    rig.hold(queue);
    CompletableFuture<Integer> future = CompletableFuture.supplyAsync(() -> 1, service);

    service.shutdownNow().forEach(Runnable::run);

    assertThat(future).isCompletedWithValue(1);
  }

  @SuppressWarnings("serial")
  private static final class Unserializable implements Runnable, Serializable {
    @Override
    public void run() {}

    private Object writeReplace() throws NotSerializableException {
      throw new NotSerializableException();
    }
  }

  @Test
  void aContinuationOfASkippedTaskMayWaitForALaterOne() throws Exception {
    queue.waitFor(Timeline.create("never").at(1));
    CompletableFuture<Integer> first = CompletableFuture.supplyAsync(() -> 1, service);
    CompletableFuture<Integer> second = CompletableFuture.supplyAsync(() -> 2, service);
    CountDownLatch secondIsDone = new CountDownLatch(1);
    CompletableFuture<?> recovered =
        first.whenComplete((value, thrown) -> Uninterruptibly.await(secondIsDone::await));
    CompletableFuture<?> told = second.whenComplete((value, thrown) -> secondIsDone.countDown());

    queue.cancel();
    Rig.until(recovered::isDone);

    service.shutdown();
    assertThat(service.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    assertThat(List.of(first, second, told)).allMatch(CompletableFuture::isCompletedExceptionally);
  }

  @ParameterizedTest
  @ValueSource(strings = {"failure", "cancel", "abort"})
  @Tag(Rig.LENGTHY)
  void closingTheExecutorWaitsForTheContinuationsOfSkippedTasks(String ending) throws Exception {
    for (int round = 0; round < 50; round++) {
      WorkExecutor<Runnable> own = rig.start(1);
      SoftwareQueue<Runnable> shared = own.queue("shared").shared().open();
      ExecutorService view = SoftwareQueue.asExecutorService(shared);
      Gate gate = rig.hold(shared);
      shared.enqueue(Rig.throwing(boom));
      CompletableFuture<?> told =
          CompletableFuture.supplyAsync(() -> 1, view).handle((value, thrown) -> thrown);
      Future<?> submitted = view.submit(() -> 1);

      switch (ending) {
        case "cancel" -> shared.cancel();
        case "abort" -> own.abort();
        default -> {}
      }
      gate.open();
      Throwable unused = catchThrowable(own::close); // It throws a failure that nobody collected.

      assertThat(told).isDone();
      assertThat(submitted).isCancelled();
    }
  }

  @Test
  void aContinuationOfASkippedTaskMayNotWaitForTheViewToTerminate() throws Exception {
    queue.waitFor(Timeline.create("never").at(1));
    CompletableFuture<Throwable> refusal =
        CompletableFuture.supplyAsync(() -> 1, service)
            .handle(
                (value, thrown) -> {
                  service.shutdown();
                  return catchThrowable(() -> service.awaitTermination(1, TimeUnit.DAYS));
                });

    queue.cancel();

    assertThat(refusal.get()).hasMessageContaining("very continuation");
    assertThat(service.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
  }

  @Test
  void aFutureThatDeclinesToBeCancelledFailsOnceItsTaskIsSkipped() {
    queue.waitFor(Timeline.create("never").at(1));
    CompletableFuture<Integer> future =
        new CompletableFuture<>() {
          @Override
          public boolean cancel(boolean mayInterruptIfRunning) {
            return false;
          }
        };
    CompletableFuture<?> unused = future.completeAsync(() -> 1, service);

    queue.cancel();

    assertThatThrownBy(future::join).hasCauseInstanceOf(CancellationException.class);
  }
}
