package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.queues.Uninterruptibly;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** G12: futures complete in order, on few threads, and never on a device's. */
class FutureTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
  private final SoftwareQueue<Runnable> other = executor.newQueue("other", 1);
  private final AtomicInteger inversions = new AtomicInteger();

  @ParameterizedTest
  @ValueSource(strings = {"success", "cancel", "abort"})
  void oneQueuesFuturesBecomeDoneInOrder(String end) throws Exception {
    Gate gate = rig.hold(queue);
    List<CompletableFuture<?>> checks = watchOrder(queue, 2000, end.equals("success"));

    switch (end) {
      case "cancel" -> queue.cancel();
      case "abort" -> executor.abort();
      default -> {}
    }
    gate.open();

    checks.forEach(CompletableFuture::join);
    assertThat(inversions).hasValue(0);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void theyDoSoWhileTheQueueOvertakesItsProducer() {
    watchOrder(queue, 20_000, true).forEach(CompletableFuture::join);

    assertThat(inversions).hasValue(0);
  }

  @Test
  void aFutureOfACompleteEventWaitsForEarlierOnes() throws Exception {
    List<Runnable> batches = Collections.synchronizedList(new ArrayList<>());
    SoftwareQueue<Runnable> manual = queueWith(batches::add);
    Gate gate = rig.hold(manual);
    CompletableFuture<Void> earlier = manual.record().toCompletableFuture();
    manual.enqueue(Rig.NO_OP);
    gate.open();
    manual.synchronize();

    CompletableFuture<Void> later = manual.record().toCompletableFuture();
    assertThat(List.of(earlier, later)).noneMatch(Future::isDone);
    Rig.until(
        () -> {
          List.copyOf(batches).forEach(Runnable::run);
          return later.isDone();
        });

    assertThat(earlier).isCompleted();
    assertThat(manual.record().toCompletableFuture()).isCompleted();
  }

  @Test
  void aLateFutureOfAnEarlierEventTakesItsPlaceInTheOrder() throws Exception {
    List<Runnable> batches = Collections.synchronizedList(new ArrayList<>());
    SoftwareQueue<Runnable> manual = queueWith(batches::add);
    Gate gate = rig.hold(manual);
    Future<?> unusedFirst = manual.record().toCompletableFuture().thenRun(rig.step("1"));
    manual.enqueue(Rig.NO_OP);
    Event second = manual.record();
    manual.enqueue(Rig.NO_OP);
    Future<?> last = manual.record().toCompletableFuture().thenRun(rig.step("3"));
    gate.open();
    manual.synchronize();

    Future<?> unusedSecond = second.toCompletableFuture().thenRun(rig.step("2"));
    Rig.until(
        () -> {
          List.copyOf(batches).forEach(Runnable::run);
          return last.isDone();
        });

    assertThat(rig.ran).containsExactly("1", "2", "3");
  }

  @Test
  @Tag(Rig.LENGTHY)
  void continuationsThatShareALockNeedOnlyAFewThreads() throws Exception {
    Event never = Timeline.create("never").at(1);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Gate gate = rig.hold(queue);
    for (int i = 0; i < 100; i++) {
      queue.enqueue(Rig.NO_OP);
      Future<?> unused =
          queue
              .record()
              .toCompletableFuture()
              .thenRun(
                  () -> {
                    synchronized (rig) {
                      threads.add(Thread.currentThread());
                      Uninterruptibly.await(() -> never.synchronize(Duration.ofMillis(3)));
                    }
                  });
    }
    gate.open();

    executor.close();

    assertThat(threads).hasSizeBetween(1, 15);
  }

  @Test
  void aThreadThatWaitsForAFutureRunsNoContinuation() throws Exception {
    Gate gate = rig.hold(queue);
    CompletableFuture<Void> future = queue.record().toCompletableFuture();
    CountDownLatch both = new CountDownLatch(2);
    for (int i = 0; i < 2; i++) {
      Future<?> unused =
          future.thenRun(
              () -> {
                both.countDown();
                Uninterruptibly.await(both::await);
                rig.ran.add(Thread.currentThread().getName());
              });
    }
    Call waiter = Call.start("waiter", future::join);
    Rig.until(() -> waiter.thread.getState() == Thread.State.WAITING);
    gate.open();

    executor.close();

    assertThat(rig.ran).containsExactly("fenceline-helper", "fenceline-helper");
  }

  @Test
  void aFutureOfATimelineThatIsDroppedIsCollected() {
    Rig.untilCollected(new WeakReference<>(Timeline.create("dropped").at(1).toCompletableFuture()));
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCompletionExecutorThatIsADevicesThreadRunsNoContinuation() throws Exception {
    SoftwareQueue<Runnable> own =
        queueWith(SoftwareQueue.asExecutorService(executor.queue("view").shared().open()));
    Gate gate = rig.hold(own);
    CompletableFuture<Thread> ranOn =
        own.record().toCompletableFuture().thenApply(none -> Thread.currentThread());

    gate.open();

    assertThat(ranOn.join()).isNotIn(rig.threads);
  }

  @Test
  void aFutureThatAwaitsSettlingHoldsUpNoLaterFailure() throws Exception {
    Gate writing = rig.hold(other);
    queue.waitFor(other.record());
    CompletableFuture<Void> settled = queue.record().settled().toCompletableFuture();
    queue.enqueue(Rig.NO_OP);
    CompletableFuture<Void> later = queue.record().toCompletableFuture();

    queue.cancel();

    assertThatThrownBy(later::join).hasRootCauseInstanceOf(CancellationException.class);
    assertThat(settled).isNotDone();
    writing.open();
    settled.join();
  }

  @Test
  void aThousandFuturesOfAThousandQueuesShareAFewThreads() throws Exception {
    Timeline go = Timeline.create("go");
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    CountDownLatch done = new CountDownLatch(1000);
    for (int i = 0; i < 1000; i++) {
      SoftwareQueue<Runnable> request = executor.queue("request").capacity(1).open();
      request.waitFor(go.at(1));
      Future<?> unused =
          request
              .record()
              .toCompletableFuture()
              .whenComplete(
                  (none, thrown) -> {
                    threads.add(Thread.currentThread());
                    done.countDown();
                  });
    }

    executor.abort();
    done.await();

    assertThat(threads).hasSizeLessThan(20).doesNotContain(Thread.currentThread());
  }

  @Test
  void eachContinuationMayBlockOnTheNextFuture() throws Exception {
    Gate gate = rig.hold(queue);
    List<CompletableFuture<Void>> steps = new ArrayList<>();
    List<CompletableFuture<Void>> futures = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      queue.enqueue(Rig.NO_OP);
      futures.add(queue.record().toCompletableFuture());
    }
    for (int i = 0; i < 50; i++) {
      int next = i + 1;
      steps.add(
          futures
              .get(i)
              .thenRun(
                  () -> {
                    steps.stream().skip(next).limit(1).forEach(CompletableFuture::join);
                    rig.ran.add("" + next);
                  }));
    }

    gate.open();
    steps.get(0).join();

    assertThat(rig.ran).hasSize(50).startsWith("50").endsWith("1");
  }

  @Test
  void aContinuationThatSpinsHoldsUpNeitherItsSiblingNorALaterFuture() throws Exception {
    Gate gate = rig.hold(queue);
    CountDownLatch others = new CountDownLatch(2);
    CountDownLatch ended = new CountDownLatch(1);
    CompletableFuture<Void> first = queue.record().toCompletableFuture();
    Future<?> unusedSibling = first.thenRun(others::countDown);
    Future<?> unusedSpinner =
        first.thenRun(
            () -> {
              while (others.getCount() > 0) {
                Thread.onSpinWait();
              }
              ended.countDown();
            });
    queue.enqueue(Rig.NO_OP);
    Future<?> unusedLater = queue.record().toCompletableFuture().thenRun(others::countDown);

    gate.open();

    assertThat(ended.await(30, TimeUnit.SECONDS)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"another executor", "timeline", "allOf", "command"})
  @Tag(Rig.HOST_ONLY)
  void continuationsAfterAForeignStageMayBlockOnEachOther(String kind) throws Exception {
    SoftwareQueue<Runnable> remote = rig.start(1).newQueue("remote");
    Timeline start = Timeline.create("start");
    remote.waitFor(start.at(1));
    CompletableFuture<Void> plain = new CompletableFuture<>();
    CompletableFuture<Void> ran = remote.submit(() -> plain.complete(null));
    CompletableFuture<Void> foreign =
        switch (kind) {
          case "another executor" -> ran;
          case "timeline" -> start.at(1).toCompletableFuture();
          case "allOf" -> CompletableFuture.allOf(ran);
          default -> plain;
        };
    CompletableFuture<Void> derived = composedWith(foreign);
    CountDownLatch begun = new CountDownLatch(3);
    Set<String> threads = ConcurrentHashMap.newKeySet();
    Runnable meet =
        () -> {
          threads.add(Thread.currentThread().getName());
          meet(begun);
        };
    CompletableFuture<Void> met =
        CompletableFuture.allOf(
            derived.thenRun(meet), derived.thenRun(meet), derived.thenRun(meet));

    start.signal(1);
    met.get();

    assertThat(threads).allMatch(name -> name.startsWith("fenceline-helper"));
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void continuationsAfterAForeignCommandGoBeforeTheRestOfItsBatch() throws Exception {
    Gate helper = rig.gate();
    SoftwareQueue<Runnable> remote =
        queueWith(
            task -> {
              helper.run();
              task.run();
            });
    CompletableFuture<?> unused = remote.submit(Rig.NO_OP); // The next batch has all the rest.
    CompletableFuture<Void> derived = composedWith(remote.submit(Rig.NO_OP));
    CountDownLatch begun = new CountDownLatch(3);
    AtomicInteger tooEarly = new AtomicInteger();
    List<CompletableFuture<Void>> all = new ArrayList<>();
    for (int sibling = 0; sibling < 3; sibling++) {
      all.add(derived.thenRun(() -> meet(begun)));
    }
    for (int later = 0; later < 100; later++) {
      all.add(
          remote
              .submit(Rig.NO_OP)
              .thenRun(
                  () -> {
                    tooEarly.addAndGet(begun.getCount() > 0 ? 1 : 0);
                    Uninterruptibly.await(begun::await);
                  }));
    }
    remote.synchronize();

    helper.open();
    all.forEach(CompletableFuture::join);

    assertThat(tooEarly).hasValueLessThan(100);
  }

  @Test
  void aForeignStageThatAHelperCompletesWinsItsRaceAtOnce() throws Exception {
    rig.hold(queue);
    CompletableFuture<Void> slow = queue.submit(Rig.NO_OP);
    CompletableFuture<Void> fast = new CompletableFuture<>();
    CompletableFuture<String> race = slow.applyToEither(fast, none -> "fast");
    Gate gate = rig.hold(other);
    CompletableFuture<String> seen =
        other
            .submit(Rig.NO_OP)
            .thenApply(
                none -> {
                  fast.complete(null);
                  slow.cancel(false);
                  return race.getNow("late");
                });

    gate.open();

    assertThat(seen.get()).isEqualTo("fast");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aRaceThatAForeignStageHasWonAlreadyIsDoneAtOnceInACommand() throws Exception {
    CompletableFuture<Void> pending = other.completion();
    CompletableFuture<Void> won = CompletableFuture.completedFuture(null);

    CompletableFuture<String> seen =
        SoftwareQueue.supplyAsync(queue, () -> pending.applyToEither(won, none -> "won").join());

    assertThat(seen.get()).isEqualTo("won");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.HOST_ONLY)
  void aCloseWaitsForWhatFollowsAForeignStageThatItsWorkCompletes(boolean isByACommand)
      throws Exception {
    WorkExecutor<Runnable> another = rig.start(1);
    SoftwareQueue<Runnable> remote = another.newQueue("remote");
    Gate command = rig.hold(remote);
    Gate continuation = rig.gate();
    CompletableFuture<Void> plain = new CompletableFuture<>();
    CompletableFuture<Void> ran = remote.submit(() -> plain.complete(null));
    CompletableFuture<Void> last = composedWith(isByACommand ? plain : ran).thenRun(continuation);
    executor.close();
    command.open();
    continuation.awaitEntered();

    Call close = Call.start("close", another::close);
    Rig.until(() -> close.isIn("awaitContinuations"));
    continuation.open();
    close.join();

    assertThat(last).isCompleted();
  }

  @Test
  void theUsersExecutorRunsTheContinuationsInBatches() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "loop"));
    AtomicInteger batches = new AtomicInteger();
    CountDownLatch allComplete = new CountDownLatch(1);
    pool.execute(() -> Uninterruptibly.await(allComplete::await));
    SoftwareQueue<Runnable> own =
        queueWith(
            task -> {
              batches.incrementAndGet();
              pool.execute(task);
            });
    Gate gate = rig.hold(own);
    CountDownLatch done = new CountDownLatch(1000);
    for (int i = 0; i < 1000; i++) {
      own.enqueue(Rig.NO_OP);
      Future<?> unused =
          own.record()
              .toCompletableFuture()
              .thenRun(
                  () -> {
                    rig.ran.add(Thread.currentThread().getName());
                    done.countDown();
                  });
    }

    gate.open();
    own.synchronize();
    allComplete.countDown();
    done.await();

    pool.shutdown();
    assertThat(rig.ran).containsOnly("loop");
    assertThat(batches).hasValueLessThan(50);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.HOST_ONLY)
  @Tag(Rig.LENGTHY)
  void aHelperStepsInForAnExecutorThatRefusesOrDropsItsTask(boolean refuses) throws Exception {
    AtomicInteger tasks = new AtomicInteger();
    SoftwareQueue<Runnable> own =
        queueWith(
            task -> {
              tasks.incrementAndGet();
              if (refuses) {
                throw new RejectedExecutionException();
              }
            });
    Gate gate = rig.hold(own);
    List<CompletableFuture<?>> futures = watchOrder(own, 4000, false);

    gate.open();

    futures.forEach(CompletableFuture::join);
    assertThat(tasks).hasValueBetween(1, refuses ? 4000 : 1);
    Rig.until(() -> !rig.log.isEmpty());
    assertThat(rig.log)
        .singleElement()
        .extracting(LogRecord::getMessage)
        .asString()
        .contains("completion executor");
  }

  static List<Named<Function<CompletableFuture<Void>, Call.Body>>> waits() {
    return List.of(
        Named.of("join", future -> future::join),
        Named.of("get", future -> future::get),
        Named.of("timed get", future -> () -> future.get(1, TimeUnit.DAYS)),
        Named.of("derived", future -> future.thenApply(none -> 1).copy()::join));
  }

  @ParameterizedTest
  @MethodSource("waits")
  @Tag(Rig.HOST_ONLY)
  void aWaitThatCouldNeverEndIsRefused(Function<CompletableFuture<Void>, Call.Body> wait)
      throws Exception {
    List<Throwable> thrown = new ArrayList<>();
    Runnable waiting =
        () -> thrown.add(catchThrowable(wait.apply(queue.record().toCompletableFuture())::run));

    queue.enqueue(waiting);
    queue.callback(waiting);
    queue.synchronize();

    assertThat(thrown).hasOnlyElementsOfType(IllegalStateException.class).hasSize(2);
    assertThat(thrown.get(0)).hasMessageContainingAll("device thread", "waitFor");
    assertThat(thrown.get(1)).hasMessageContaining("the very callback");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCommandMayLookAtAFutureAndJoinOneWhoseEventIsComplete() throws Exception {
    List<Throwable> thrown = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      other.enqueue(Rig.NO_OP);
      Event event = other.record();
      CompletableFuture<Void> future = event.toCompletableFuture();
      queue.waitFor(event);
      queue.enqueue(future::join);
    }
    queue.enqueue(
        () ->
            thrown.add(
                catchThrowable(() -> queue.record().toCompletableFuture().get(0, TimeUnit.DAYS))));

    queue.synchronize();

    assertThat(thrown).singleElement().isInstanceOf(TimeoutException.class);
  }

  @Test
  void anEventFromAFutureDoesNotWaitForThatFuturesContinuation() throws Exception {
    List<Runnable> batches = Collections.synchronizedList(new ArrayList<>());
    SoftwareQueue<Runnable> manual = queueWith(batches::add);
    Gate gate = rig.hold(manual);
    CompletableFuture<Void> future = manual.record().toCompletableFuture();
    Event stage = Event.from(future);
    CompletableFuture<Boolean> sawIt = future.thenApply(none -> stage.isComplete());

    gate.open();
    Rig.until(() -> !batches.isEmpty());
    batches.get(0).run();

    assertThat(sawIt).isCompletedWithValue(true);
  }

  @Test
  void norDoesOneFromADerivedFutureThatCompletesMuchLater() throws Exception {
    Gate gate = rig.hold(queue);
    Gate slow = rig.gate();
    CompletableFuture<Void> derived = queue.record().toCompletableFuture().thenRun(slow);
    CompletableFuture<Void> next = queue.record().toCompletableFuture();
    AtomicReference<Event> stage = new AtomicReference<>();
    CompletableFuture<Void> waiting =
        derived.thenRun(() -> Uninterruptibly.await(stage.get()::synchronize));
    stage.set(Event.from(derived));
    gate.open();
    next.join();

    slow.open();

    waiting.join();
    assertThat(stage.get().isComplete()).isTrue();
  }

  static List<Named<Function<CompletableFuture<Void>, Boolean>>> completions() {
    return List.of(
        Named.of("cancel", future -> future.cancel(true) && future.isCancelled()),
        Named.of("complete", future -> future.complete(null) && !future.complete(null)),
        Named.of(
            "completeExceptionally",
            future ->
                future.completeExceptionally(new Error()) && future.isCompletedExceptionally()));
  }

  @ParameterizedTest
  @MethodSource("completions")
  @Tag(Rig.HOST_ONLY)
  void aCommandThatCompletesAFutureRunsNoContinuation(
      Function<CompletableFuture<Void>, Boolean> completion) throws Exception {
    Timeline never = Timeline.create("never");
    other.waitFor(never.at(1));
    CompletableFuture<Void> own = other.record().toCompletableFuture();
    CompletableFuture<Void> derived = other.record().toCompletableFuture().thenRun(Rig.NO_OP);
    for (CompletableFuture<Void> future : List.of(own, derived)) {
      Gate continuation = rig.gate();
      AtomicReference<Thread> ranOn = new AtomicReference<>();
      Future<?> unused =
          future.whenComplete(
              (none, thrown) -> {
                ranOn.set(Thread.currentThread());
                continuation.run();
              });

      queue.enqueue(() -> rig.ran.add("" + completion.apply(future)));
      queue.synchronize();

      continuation.awaitEntered();
      assertThat(ranOn.get().getName()).isEqualTo("fenceline-helper");
    }
    assertThat(rig.ran).containsExactly("true", "true");
  }

  @Test
  void aFutureThatIsDoneKeepsNoQueue() throws Exception {
    SoftwareQueue<Runnable> request = executor.newQueue("request");
    WeakReference<?> state = new WeakReference<>(request.control().state);
    Gate gate = rig.hold(request);
    CompletableFuture<Void> future = request.closeAsync().toCompletableFuture();
    gate.open();
    request = null;

    Rig.untilCollected(state);
    assertThat(future).isCompleted();
  }

  private static void meet(CountDownLatch begun) {
    begun.countDown();
    Uninterruptibly.await(begun::await);
  }

  private CompletableFuture<Void> composedWith(CompletableFuture<Void> foreign) {
    CompletableFuture<Void> own = queue.submit(Rig.NO_OP);
    own.join();
    return own.thenCompose(none -> foreign);
  }

  private SoftwareQueue<Runnable> queueWith(Executor completions) {
    return rig.build(rig.builder(rig.newDevice(1)).completionExecutor(completions)).newQueue("own");
  }

  /** Each future's continuation counts an inversion if the future before it is not done. */
  private List<CompletableFuture<?>> watchOrder(
      SoftwareQueue<Runnable> source, int count, boolean withSettled) {
    List<CompletableFuture<?>> checks = new ArrayList<>();
    CompletableFuture<Void> previous = CompletableFuture.completedFuture(null);
    for (int i = 0; i < count; i++) {
      source.enqueue(Rig.NO_OP);
      Event event = source.record();
      CompletableFuture<Void> earlier = previous;
      previous = (withSettled && i % 3 == 0 ? event.settled() : event).toCompletableFuture();
      checks.add(
          previous.handle((none, thrown) -> earlier.isDone() ? 0 : inversions.incrementAndGet()));
    }
    return checks;
  }
}
