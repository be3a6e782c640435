package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.scope.Scope;
import dev.fenceline.queues.Uninterruptibly;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One request's queues, deadline and resources. */
@Tag(Rig.HOST_ONLY)
class ScopeTest {
  private static final Duration AMPLE = Duration.ofHours(1);

  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final Scope<Runnable> scope = Scope.open(executor, "request");

  @Test
  void theResultFollowsAllTheWorkAndWhatIsOwnedClosesOnceLatestFirst() {
    Timeline start = Timeline.create("start");
    CompletableFuture<Integer> future;
    try (scope) {
      AutoCloseable first = scope.own(resource("first"));
      scope.own(resource("second"));
      scope.own(first);
      SoftwareQueue<Runnable> upload = scope.newQueue(0);
      SoftwareQueue<Runnable> compute = scope.newQueue(1);
      upload.waitFor(start.at(1));
      upload.enqueue(rig.step("upload"));
      compute.waitFor(upload.record());
      CompletableFuture<Integer> value = SoftwareQueue.supplyAsync(compute, () -> 42);
      scope.cancelAfter(AMPLE);
      future =
          scope.finish(
              () -> {
                rig.ran.add("result");
                return value.join();
              });
      assertThatIllegalStateException().isThrownBy(() -> upload.enqueue(Rig.NO_OP));
    }
    start.signal(1);

    assertThat(future.join()).isEqualTo(42);
    scope.cancel();
    assertThat(rig.ran).containsExactly("upload", "result", "second", "first");
  }

  enum Stop {
    FAILURE(CommandFailedException.class),
    DEADLINE(TimeoutException.class),
    PASSED_DEADLINE(TimeoutException.class),
    CANCEL(CancellationException.class),
    CANCEL_FROM_A_COMMAND(CancellationException.class),
    CANCEL_THE_FUTURE(CancellationException.class),
    OR_TIMEOUT(TimeoutException.class),
    ABORT(CommandFailedException.class),
    LOSS(CommandFailedException.class);

    final Class<? extends Throwable> reported;

    Stop(Class<? extends Throwable> reported) {
      this.reported = reported;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStopFailsTheFutureAtOnceAndClosesOnlyWhenAllHasSettled(Stop stop) throws Exception {
    scope.own(resource("closed"));
    SoftwareQueue<Runnable> busy = scope.newQueue(0);
    Gate gate = rig.hold(busy);
    busy.enqueue(rig.step("behind the stop"));
    Timeline fail = Timeline.create("fail");
    SoftwareQueue<Runnable> other = scope.newQueue(1);
    other.waitFor(fail.at(1));
    other.enqueue(Rig.throwing(new IOException()));
    other.waitFor(busy.record());
    CompletableFuture<Boolean> future = scope.finish(() -> rig.ran.add("result"));
    CompletableFuture<Throwable> thrown = future.handle((value, failure) -> failure);

    switch (stop) {
      case FAILURE -> fail.signal(1);
      case DEADLINE -> scope.cancelAfter(Duration.ofMillis(1));
      case PASSED_DEADLINE -> scope.cancelAfter(Duration.ofMillis(-1));
      case CANCEL -> scope.cancel();
      case CANCEL_FROM_A_COMMAND -> executor.newQueue("other", 1).enqueue(scope::cancel);
      case CANCEL_THE_FUTURE -> future.cancel(false);
      case OR_TIMEOUT -> assertThat(future.orTimeout(1, TimeUnit.MILLISECONDS)).isSameAs(future);
      case ABORT -> executor.abort();
      case LOSS -> CoreInternals.lose(busy.control(), new IOException());
    }

    assertThat(thrown.join()).isInstanceOf(stop.reported);
    assertThat(rig.ran).isEmpty();
    gate.open();
    Rig.until(() -> !rig.ran.isEmpty());
    executor.close();
    assertThat(rig.ran).containsExactly("closed");
    assertThat(rig.log).hasSize(stop == Stop.LOSS ? 1 : 0);
  }

  @Test
  void aStopThatPassesThroughManyScopesKeepsItsReasonAndAShortChainOfCauses() {
    Event never = Timeline.create("never").at(1);
    SoftwareQueue<Runnable> blocked = scope.newQueue();
    blocked.waitFor(never);
    CompletableFuture<Integer> last = null;
    for (int count = 0; count < 50; count++) {
      Scope<Runnable> next = Scope.open(executor, "next");
      next.newQueue().waitFor(blocked.record());
      blocked = next.newQueue();
      blocked.waitFor(never);
      last = next.finish(() -> 1);
    }

    scope.cancelAfter(Duration.ZERO);

    Throwable thrown = catchThrowable(last::join);
    assertThat(thrown).hasRootCauseInstanceOf(TimeoutException.class);
    assertThat(Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)).hasSize(4);
    scope.close();
  }

  @Test
  void whatIsOwnedOutlastsADeadlineUntilTheCallerLetsGo() throws Exception {
    scope.own(resource("closed"));
    SoftwareQueue<Runnable> queue = scope.newQueue();
    scope.cancelAfter(Duration.ZERO);
    Call.start("client", scope::cancel).join();
    assertThatThrownBy(queue.completion()::join).hasCauseInstanceOf(CommandFailedException.class);
    assertThat(Rig.failureOf(() -> queue.enqueue(Rig.NO_OP)))
        .hasRootCauseInstanceOf(TimeoutException.class);
    assertThat(Rig.failureOf(() -> scope.newQueue().enqueue(Rig.NO_OP)))
        .hasRootCauseInstanceOf(TimeoutException.class);
    assertThat(rig.ran).isEmpty();

    assertThatThrownBy(scope.finish(() -> 1)::join).hasCauseInstanceOf(TimeoutException.class);

    executor.close();
    assertThat(rig.ran).containsExactly("closed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aScopeThatIsLeftUnfinishedStopsAndCleansUp(boolean cancels) throws Exception {
    scope.own(resource("closed"));
    SoftwareQueue<Runnable> queue = scope.newQueue(0);
    Gate gate = rig.hold(queue);
    queue.enqueue(rig.step("dropped"));

    (cancels ? (Runnable) scope::cancel : (Runnable) scope::close).run();

    assertThat(rig.ran).isEmpty();
    gate.open();
    executor.close();
    assertThat(rig.ran).containsExactly("closed");
    assertThat(scope.finish(() -> 1)).isCancelled();
  }

  @ParameterizedTest
  @EnumSource(names = {"DEADLINE", "CANCEL", "CANCEL_THE_FUTURE", "PASSED_DEADLINE"})
  void aStoppedScopeThatAStageHoldsUpIsDumpedAndDrained(Stop stop) throws Exception {
    CompletableFuture<Void> download = new CompletableFuture<>();
    SoftwareQueue<Runnable> audit = executor.queue("audit").shared().open();
    scope.own(() -> audit.enqueue(rig.step("closed")));
    scope.newQueue().waitFor(Event.from(download));
    switch (stop) {
      case PASSED_DEADLINE -> scope.cancelAfter(Duration.ZERO);
      case CANCEL -> scope.cancel();
      default -> {}
    }
    CompletableFuture<Integer> reply = scope.finish(() -> 1);
    switch (stop) {
      case DEADLINE -> scope.cancelAfter(Duration.ofMillis(1));
      case CANCEL_THE_FUTURE -> reply.cancel(false);
      default -> {}
    }
    assertThatThrownBy(reply::join).isInstanceOf(RuntimeException.class);
    Rig.until(() -> executor.stats().size() == 1);

    assertThat(executor.dump())
        .containsPattern("scope 'request' has stopped, and keeps its resources .* for .*[sS]tage");
    AtomicBoolean isQuiet = new AtomicBoolean();
    Call drain = Call.looking(() -> isQuiet.set(executor.drain(AMPLE)));
    assertThat(rig.ran).isEmpty();
    download.complete(null);
    drain.join();

    assertThat(isQuiet).isTrue();
    assertThat(rig.ran).containsExactly("closed");
    assertThat(executor.dump()).doesNotContain("scope");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDrainRunsOutOfTimeOnlyIfTheStoppedScopeOwnsSomething(boolean owns) {
    CompletableFuture<Void> download = new CompletableFuture<>();
    if (owns) {
      scope.own(resource("closed"));
    }
    scope.newQueue().waitFor(Event.from(download));
    scope.close();
    Rig.until(() -> executor.stats().isEmpty());

    assertThat(executor.drain(owns ? Duration.ofMillis(50) : AMPLE)).isEqualTo(!owns);

    assertThat(rig.ran).isEmpty();
    download.complete(null);
    Rig.until(() -> rig.ran.size() == (owns ? 1 : 0));
  }

  @Test
  void aLateResourceHoldsUpADrainUntilAnAbort() throws Exception {
    CompletableFuture<Void> download = new CompletableFuture<>();
    scope.newQueue().waitFor(Event.from(download));
    scope.close();
    assertThatIllegalStateException().isThrownBy(() -> scope.own(resource("closed")));
    Call drain = Call.looking(() -> executor.drain(AMPLE));

    executor.abort();
    drain.join();

    assertThat(rig.ran).isEmpty();
    download.complete(null);
    Rig.until(() -> !rig.ran.isEmpty());
  }

  @Test
  void aDrainAlsoWaitsForAScopeThatAnotherOwns() throws Exception {
    CompletableFuture<Void> first = new CompletableFuture<>();
    CompletableFuture<Void> second = new CompletableFuture<>();
    Scope<Runnable> inner = scope.own(Scope.open(executor, "inner"));
    inner.own(resource("closed"));
    inner.newQueue().waitFor(Event.from(second));
    inner.cancelAfter(Duration.ZERO);
    scope.newQueue().waitFor(Event.from(first));
    scope.close();
    Call drain = Call.looking(() -> assertThat(executor.drain(AMPLE)).isTrue());

    first.complete(null);
    Rig.until(() -> executor.dump().contains("scope 'inner' has stopped"));
    drain.awaitMoreLooks();
    second.complete(null);
    drain.join();

    assertThat(rig.ran).containsExactly("closed");
  }

  @Test
  void aStoppedScopeThatKeepsItsResourcesIsLoggedOnce() {
    CompletableFuture<Void> download = new CompletableFuture<>();
    try (WorkExecutor<Runnable> impatient =
            WorkExecutor.builder(HostDevice.withQueues(1)).closeGracePeriod(Duration.ZERO).build();
        Scope<Runnable> request = Scope.open(impatient, "slow")) {
      request.own(resource("closed"));
      request.newQueue().waitFor(Event.from(download));
      CompletableFuture<Integer> reply = request.finish(() -> 1);
      request.cancel();
      request.cancelAfter(Duration.ZERO);
      assertThat(reply).isCancelled();
    }

    Rig.until(() -> !rig.log.isEmpty());
    download.complete(null);
    Rig.until(() -> !rig.ran.isEmpty());
    assertThat(rig.log)
        .singleElement()
        .extracting(LogRecord::getMessage)
        .asString()
        .startsWith("scope 'slow' has stopped, and keeps its resources");
  }

  @Test
  void itsQueuesCannotBeResetSoADroppedWaitStaysCovered() throws Exception {
    scope.own(resource("closed"));
    SoftwareQueue<Runnable> upload = executor.newQueue("upload", 0);
    Gate gate = rig.hold(upload);
    SoftwareQueue<Runnable> queue = scope.newQueue(1);
    queue.waitFor(upload.record());
    queue.cancel();

    assertThatIllegalStateException().isThrownBy(queue::reset).withMessageContaining("scope");

    assertThatThrownBy(scope.finish(() -> 1)::join).isInstanceOf(RuntimeException.class);
    assertThat(executor.dump()).contains("while it waits for queue 'upload'");
    assertThat(rig.ran).isEmpty();
    gate.open();
    Rig.until(() -> !rig.ran.isEmpty());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aScopeMayFollowAFutureThatItsUserHasCompleted(boolean isOfAQueue) throws Exception {
    SoftwareQueue<Runnable> queue = isOfAQueue ? executor.newQueue("q", 0) : scope.newQueue(0);
    Gate gate = rig.hold(queue);
    CompletableFuture<Void> first = isOfAQueue ? queue.completion() : scope.finish(() -> null);
    Scope<Runnable> follower = Scope.open(executor, "follower");
    follower.own(resource("closed"));
    SoftwareQueue<Runnable> next = follower.newQueue(1);
    next.waitFor(Event.from(first));
    next.enqueue(rig.step("next"));
    CompletableFuture<Integer> reply = follower.finish(() -> 2);

    first.complete(null);

    Rig.until(() -> !rig.ran.isEmpty());
    assertThat(reply).isNotDone();
    gate.open();
    assertThat(reply.join()).isEqualTo(2);
    assertThat(rig.ran).containsExactly("next", "closed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aContinuationOfACancelledFutureMayWaitForItToSettle(boolean isOfAQueue) {
    SoftwareQueue<Runnable> queue = isOfAQueue ? executor.newQueue("q") : scope.newQueue();
    if (!isOfAQueue) {
      queue.waitFor(Timeline.create("never").at(1));
    }
    CompletableFuture<Void> future = isOfAQueue ? queue.completion() : scope.finish(() -> null);
    Event settled = Event.from(future).settled();
    CompletableFuture<Boolean> waited =
        future.handle(
            (value, failure) -> {
              Rig.until(settled::isComplete);
              return true;
            });

    future.cancel(false);

    assertThat(waited.join()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"async", "value", "exception"})
  void everyWayToCompleteItsFutureStopsIt(String way) throws Exception {
    SoftwareQueue<Runnable> queue = scope.newQueue(0);
    Gate gate = rig.hold(queue);
    queue.enqueue(rig.step("behind the stop"));
    CompletableFuture<Integer> reply = scope.finish(() -> 1);

    switch (way) {
      case "async" -> assertThat(reply.completeAsync(() -> 2).join()).isEqualTo(2);
      case "value" -> reply.obtrudeValue(2);
      default -> reply.obtrudeException(new IOException());
    }

    gate.open();
    executor.close();
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aFailureThatAPolicyOnlyCountsFailsTheScopeAtItsEnd() {
    scope
        .newQueue(options -> options.errorPolicy(ErrorPolicy.failAtBarrier()))
        .enqueueAll(List.of(Rig.throwing(new IOException()), rig.step("later")));

    assertThatThrownBy(scope.finish(() -> 1)::join).hasRootCauseInstanceOf(IOException.class);
    assertThat(rig.ran).containsExactly("later");
  }

  @Test
  void aFailureThatNoFutureReportsIsLogged() throws Exception {
    Gate gate = rig.gate();
    scope
        .newQueue()
        .enqueue(
            () -> {
              gate.run();
              throw new IllegalArgumentException();
            });
    gate.awaitEntered();
    scope.close();
    gate.open();

    executor.close();

    assertThat(rig.log)
        .singleElement()
        .satisfies(
            record ->
                assertThat(record.getThrown()).hasCauseInstanceOf(IllegalArgumentException.class));
  }

  @Test
  void aResultOrACloseThatThrowsFailsTheFutureAndTheRestIsStillClosed() {
    scope.own(resource("closed"));
    scope.own(() -> Rig.throwing(new IOException("close")).run());
    Scope<Runnable> second = Scope.open(executor, "second");
    second.own(resource("closed too"));

    assertThatThrownBy(scope.finish(() -> 1)::get).hasCauseInstanceOf(IOException.class);
    assertThatThrownBy(
            second.finish(
                    () -> {
                      throw new IOException("result");
                    })
                ::get)
        .hasCauseInstanceOf(IOException.class);
    assertThat(rig.ran).containsExactly("closed", "closed too");
  }

  @Test
  void aDeadlineFailsTheFutureUnderASlowResultWhichKeepsWhatItReads() throws Exception {
    Timeline start = Timeline.create("start");
    scope.own(resource("closed"));
    scope.newQueue().waitFor(start.at(1));
    Gate gate = rig.gate();
    CompletableFuture<String> thread =
        scope
            .finish(Executors.callable(gate))
            .handle((value, failure) -> Thread.currentThread().getName());
    start.signal(1);
    gate.awaitEntered();

    scope.cancelAfter(Duration.ofMillis(1));

    assertThat(thread.join()).isEqualTo("fenceline-helper");
    assertThat(rig.ran).isEmpty();
    gate.open();
    Rig.until(() -> rig.ran.contains("closed"));
  }

  @Test
  void aContinuationOfAFailureMayWaitForWhatIsOwned() throws Exception {
    CountDownLatch closed = new CountDownLatch(1);
    scope.own(closed::countDown);
    Gate gate = rig.hold(scope.newQueue());
    CompletableFuture<Integer> recovered =
        scope
            .finish(() -> 1)
            .exceptionally(
                failure -> {
                  gate.open();
                  Uninterruptibly.await(closed::await);
                  return 2;
                });

    scope.cancelAfter(Duration.ofMillis(1));

    assertThat(recovered.join()).isEqualTo(2);
  }

  @Test
  void aContinuationThatBlocksHoldsUpNoOther() {
    Timeline start = Timeline.create("start");
    scope.newQueue().waitFor(start.at(1));
    CompletableFuture<Integer> future = scope.finish(() -> 1);
    CompletableFuture<Integer> earlier = future.thenApply(one -> one + 1);
    CompletableFuture<Integer> blocking = future.thenApply(one -> one + earlier.join());
    start.signal(1);

    assertThat(blocking.join()).isEqualTo(3);
  }

  @Test
  void badInputIsRefusedAndLeaksNothing() throws Exception {
    scope.own(resource("owned"));
    assertThatIllegalArgumentException().isThrownBy(() -> scope.newQueue(2));
    assertThatNullPointerException().isThrownBy(() -> scope.own(null));
    assertThatNullPointerException().isThrownBy(() -> scope.cancelAfter(null));
    assertThatNullPointerException().isThrownBy(() -> scope.finish(null).join());
    Gate gate = rig.hold(scope.newQueue());
    CompletableFuture<Integer> future = scope.finish(() -> 1);

    assertThatIllegalStateException().isThrownBy(() -> scope.finish(() -> 2).join());
    assertThatIllegalStateException().isThrownBy(scope::newQueue);
    assertThatIllegalStateException().isThrownBy(() -> scope.own(resource("late")));
    assertThat(rig.ran).isEmpty();
    gate.open();
    assertThat(future.join()).isOne();
    assertThatIllegalStateException().isThrownBy(() -> scope.own(resource("too late")));

    assertThat(rig.ran).containsExactly("late", "owned", "too late");
    Rig.until(() -> executor.stats().isEmpty());
  }

  @Test
  void requestsFinishInTheOrderThatTheyCame() throws Exception {
    Gate gate = rig.hold(executor.newQueue("first", 0));
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 32; i++) {
      Scope<Runnable> request = Scope.open(executor, "request");
      request
          .newQueue(options -> options.hardwareQueue(0).maxInFlight(1))
          .enqueueAll(Collections.nCopies(10, rig.step("" + i)));
      CompletableFuture<?> unused = request.finish(() -> 0);
      expected.addAll(Collections.nCopies(10, "" + i));
    }
    gate.open();
    executor.close();

    assertThat(rig.ran).isEqualTo(expected);
  }

  /** Each command outlasts a turn, so without their fences the requests would alternate. */
  @Test
  @Tag(Rig.HOST_ONLY)
  void halfOfABurstIsDoneAtHalfTime() throws Exception {
    Gate start = rig.hold(executor.newQueue("first", 0));
    Gate halfTime = rig.gate();
    AtomicInteger begun = new AtomicInteger();
    Runnable command =
        () -> {
          if (begun.getAndIncrement() == 16 * 10) {
            halfTime.run();
          }
          long end = System.nanoTime() + 200_000;
          while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
          }
        };
    List<CompletableFuture<Integer>> replies = new ArrayList<>();
    for (int i = 0; i < 32; i++) {
      Scope<Runnable> request = Scope.open(executor, "request");
      request.newQueue(0).enqueueAll(Collections.nCopies(10, command));
      replies.add(request.finish(() -> 0));
    }

    start.open();
    halfTime.awaitEntered();

    Rig.until(() -> replies.subList(0, 16).stream().allMatch(CompletableFuture::isDone));
    assertThat(replies.subList(16, 32)).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aCommandsOwnCancellationExceptionIsLoggedLikeAnyOtherFailure() throws Exception {
    CancellationException thrown = new CancellationException("it joined a cancelled future");
    try (Scope<Runnable> unfinished = Scope.open(executor, "unfinished")) {
      SoftwareQueue<Runnable> queue = unfinished.newQueue();
      queue.enqueue(Rig.throwing(thrown));
      queue.record().settled().synchronize();
    }
    executor.close();

    assertThat(rig.log)
        .singleElement()
        .satisfies(record -> assertThat(record.getThrown().getCause()).isSameAs(thrown));
  }

  @Test
  void aCancelThatComesThroughARefusedSignalIsNotLogged() throws Exception {
    Timeline ready = Timeline.create("ready");
    SoftwareQueue<Runnable> signaller = executor.newQueue("signaller");
    try (Scope<Runnable> unfinished = Scope.open(executor, "unfinished")) {
      SoftwareQueue<Runnable> queue = unfinished.newQueue();
      queue.waitFor(ready.at(1));
      Event end = queue.record();
      signaller.cancel();
      Rig.failureOf(() -> signaller.signal(ready, 1));
      end.settled().synchronize();
    }
    executor.close();

    assertThat(rig.log).isEmpty();
  }

  @Test
  void aScopeThatIsOverIsNotKeptByItsDeadline() {
    Scope<Runnable> brief = Scope.open(executor, "brief");
    brief.newQueue().enqueue(Rig.NO_OP);
    brief.cancelAfter(AMPLE);
    assertThat(brief.finish(() -> 1).join()).isOne();
    WeakReference<Object> weak = new WeakReference<>(brief);
    brief = null;

    Rig.untilCollected(weak);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aHundredThousandOpenScopesNeedNoThreads() {
    int before = Thread.getAllStackTraces().size();
    Timeline start = Timeline.create("start");
    AtomicInteger closed = new AtomicInteger();
    List<CompletableFuture<Integer>> futures = new ArrayList<>();
    for (int i = 0; i < 100_000; i++) {
      Scope<Runnable> request = Scope.open(executor, "request");
      request.own(closed::incrementAndGet);
      request.newQueue(options -> options.capacity(1)).waitFor(start.at(1));
      request.cancelAfter(AMPLE);
      futures.add(request.finish(() -> 1));
    }

    assertThat(Thread.getAllStackTraces().size()).isLessThan(before + 10);
    start.signal(1);
    assertThat(futures.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(100_000);
    assertThat(closed).hasValue(100_000);
  }

  /** Each stop races with the work, the finish and the others. */
  @Test
  @Tag(Rig.LENGTHY)
  void whateverStopsItWhatIsOwnedClosesOnceAndUnderNoCommand() {
    Random random = new Random(3);
    ExecutorService clients = Executors.newSingleThreadExecutor();
    AtomicInteger closes = new AtomicInteger();
    AtomicInteger usedWhenClosed = new AtomicInteger();
    List<CompletableFuture<?>> futures = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      AtomicBoolean isClosed = new AtomicBoolean();
      Runnable use = () -> usedWhenClosed.addAndGet(isClosed.get() ? 1 : 0);
      try (Scope<Runnable> request = Scope.open(executor, "request")) {
        request.own(() -> closes.addAndGet(isClosed.getAndSet(true) ? 1_000_000 : 1));
        int stops = random.nextInt(16);
        if ((stops & 1) != 0) {
          request.cancelAfter(Duration.ofNanos(random.nextInt(200_000)));
        }
        if ((stops & 2) != 0) {
          clients.execute(request::cancel);
        }
        for (int index = 0; index < 2; index++) {
          SoftwareQueue<Runnable> queue = request.newQueue(index);
          CompletableFuture<?> unused = queue.submit(use);
          unused = queue.submit((stops & 4) != 0 ? Rig.throwing(new IOException()) : use);
        }
        use.run();
        CompletableFuture<Object> future = request.finish(Executors.callable(use));
        futures.add(future);
        if ((stops & 8) != 0) {
          clients.execute(() -> future.cancel(false));
        }
      }
    }
    clients.shutdown();
    Rig.until(clients::isTerminated);
    executor.close();

    Rig.until(() -> futures.stream().allMatch(CompletableFuture::isDone));
    assertThat(closes).hasValue(5000);
    assertThat(usedWhenClosed).hasValue(0);
  }

  private AutoCloseable resource(String label) {
    return () -> rig.ran.add(label);
  }
}
