package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.scope.Scope;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A future that gets another outcome while a failure is on its way does not lose that failure. */
@Tag(Rig.HOST_ONLY)
class UndeliveredFailureTest {
  @RegisterExtension final Rig rig = new Rig();

  /** The helpers' tasks, which run only when a test runs them. */
  private final Queue<Runnable> batches = new ConcurrentLinkedQueue<>();

  private final WorkExecutor<Runnable> executor =
      rig.build(rig.builder(HostDevice.withQueues(1)).completionExecutor(batches::add));
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q");
  private final Timeline start = Timeline.create("start");

  /** Of the type that a cancel has too, as when a command has joined a cancelled future. */
  private final Exception cause = new CancellationException("the command's own");

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  enum FutureOf {
    A_COMMAND(test -> test.queue.submit(Rig.throwing(test.cause))),
    A_SKIPPED_COMMAND(test -> test.failing().submit(Rig.NO_OP)),
    AN_EVENT(test -> test.failing().record().toCompletableFuture()),
    SEVERAL_EVENTS(
        test ->
            Event.allOf(List.of(test.start.at(1), test.failing().record())).toCompletableFuture());

    final Function<UndeliveredFailureTest, CompletableFuture<?>> maker;

    FutureOf(Function<UndeliveredFailureTest, CompletableFuture<?>> maker) {
      this.maker = maker;
    }
  }

  /** Each of these takes the function that makes its exception, so a test can step in there. */
  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  enum InterceptedFutureOf {
    AN_EVENT((test, failureOf) -> test.futureOf(test.queue.record(), failureOf)),
    A_CANCELLED_EVENT_AND_ANOTHER(
        (test, failureOf) ->
            test.futureOf(
                Event.allOf(List.of(test.cancelledEvent(), test.queue.record())), failureOf)),
    A_QUEUES_END(
        (test, failureOf) -> {
          test.queue.closeAsync();
          return test.queue.control().state.roomFutures().completion(failureOf);
        });

    final BiFunction<
            UndeliveredFailureTest, Function<Point, RuntimeException>, CompletableFuture<?>>
        maker;

    InterceptedFutureOf(
        BiFunction<UndeliveredFailureTest, Function<Point, RuntimeException>, CompletableFuture<?>>
            maker) {
      this.maker = maker;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFailureIsLoggedIfItsFutureIsCancelledAsItsExceptionIsMade(InterceptedFutureOf kind) {
    queue.waitFor(start.at(1));
    failing();

    cancelAsExceptionIsMade(kind, () -> start.signal(1));

    assertThat(rig.log)
        .singleElement()
        .satisfies(each -> assertThat(each.getThrown()).hasStackTraceContaining(cause.toString()));
  }

  @ParameterizedTest
  @EnumSource
  void aCancelIsNotLoggedIfItsFutureIsCancelledAsItsExceptionIsMade(InterceptedFutureOf kind) {
    queue.waitFor(start.at(1));
    failing();

    cancelAsExceptionIsMade(kind, queue::cancel);

    assertThat(rig.log).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aFailureIsLoggedIfItsFutureIsCancelledJustAfterIt(FutureOf kind) throws Exception {
    CompletableFuture<?> future = failWhileHelpersWait(kind);

    future.cancel(false);
    Rig.until(() -> runHelpers() && !rig.log.isEmpty());

    assertThat(rig.log).extracting(LogRecord::getThrown).containsExactly(cause);
    assertThat(rig.log).allSatisfy(each -> assertThat(each.getMessage()).contains("queue 'q'"));
  }

  @ParameterizedTest
  @EnumSource
  void aLogThatFindsTheHeapFullIsRepeated(FutureOf kind) throws Exception {
    CompletableFuture<?> future = failWhileHelpersWait(kind);

    whileLogsFindTheHeapFull(() -> future.cancel(false));

    assertThat(rig.log).extracting(LogRecord::getThrown).containsExactly(cause);
  }

  @ParameterizedTest
  @EnumSource
  void theLogOfAFailureWhoseExceptionWasMadeIsRepeatedToo(InterceptedFutureOf kind) {
    queue.waitFor(start.at(1));
    failing();

    whileLogsFindTheHeapFull(() -> cancelAsExceptionIsMade(kind, () -> start.signal(1)));

    assertThat(rig.log)
        .singleElement()
        .satisfies(each -> assertThat(each.getThrown()).hasStackTraceContaining(cause.toString()));
  }

  @Test
  void aScopeRepeatsItsLogTooAndClosesItsOtherResources() {
    AtomicInteger closes = new AtomicInteger();
    Scope<Runnable> scope = scopeWhoseLatestResourceThrows(closes);

    whileLogsFindTheHeapFull(scope::close);

    assertThat(rig.log).extracting(LogRecord::getThrown).containsExactly(cause);
    assertThat(closes).hasValue(1);
  }

  static Stream<Throwable> whatALoggerThrows() {
    return Stream.of(
        new IllegalStateException("on purpose"),
        new NoClassDefFoundError("as after an initializer has found the heap full"),
        new StackOverflowError("as of a message that prints a cycle"),
        new Exception("as from a handler in Kotlin"),
        new IllegalStateException() {
          @Override
          public String getMessage() {
            throw new AssertionError("not even standard error can print this");
          }
        });
  }

  @ParameterizedTest(name = "[{index}]")
  @MethodSource("whatALoggerThrows")
  void aLogHandlerThatThrowsDoesNotKeepAScopesOtherResources(Throwable thrown) {
    AtomicInteger closes = new AtomicInteger();
    Scope<Runnable> scope = scopeWhoseLatestResourceThrows(closes);
    Logger logger = Logger.getLogger("dev.fenceline.executor");
    logger.setFilter(
        record -> {
          Rig.throwing(thrown).run();
          return true;
        });
    try {
      scope.close();
    } finally {
      logger.setFilter(null);
    }

    assertThat(closes).hasValue(1);
  }

  @Test
  void theLogOfAStreamIsRepeatedToo() {
    whileLogsFindTheHeapFull(() -> queue.asSubscriber().onError(cause));

    assertThat(rig.log).extracting(LogRecord::getThrown).containsExactly(cause);
  }

  @ParameterizedTest
  @EnumSource
  void aFailureThatACallHasThrownIsNotLoggedForItsCancelledFuture(FutureOf kind) throws Exception {
    CompletableFuture<?> future = failWhileHelpersWait(kind);
    assertThat(Rig.failureOf(queue::synchronize)).hasCause(cause);

    future.cancel(false);
    closeWhileRunningHelpers();

    assertThat(rig.log).isEmpty();
  }

  @Test
  void aCallThatFailsAFutureReturnsFalseIfAnotherWinsWhileItStopsTheWork() {
    Queue<CompletableFuture<?>> toFail = new ConcurrentLinkedQueue<>();
    Runnable stopWork =
        () -> Stream.ofNullable(toFail.poll()).forEach(own -> own.completeExceptionally(cause));
    CompletableFuture<?> future =
        queue.control().state.futures.futureOf(start.line(), () -> 1, () -> null, stopWork);
    toFail.add(future);

    assertThat(future.completeExceptionally(new Exception("too late"))).isFalse();
    assertThat(future.handle((value, thrown) -> thrown).join()).isSameAs(cause);
  }

  @Test
  void aFailureThatAPolicyHasReportedIsNotLoggedForItsCancelledFuture() throws Exception {
    Queue<Throwable> reported = new ConcurrentLinkedQueue<>();
    for (ErrorPolicy policy :
        List.of(ErrorPolicy.failAtBarrier(), ErrorPolicy.reportTo(reported::add))) {
      SoftwareQueue<Runnable> carryingOn = executor.queue("other").errorPolicy(policy).open();
      CompletableFuture<?> future = carryingOn.submit(Rig.throwing(cause));
      try {
        carryingOn.synchronize();
      } catch (CommandFailedException atBarrier) {
        reported.add(atBarrier);
      }
      assertThat(future.cancel(false)).isTrue();
    }
    closeWhileRunningHelpers();

    assertThat(reported).extracting(Throwable::getCause).containsExactly(cause, cause);
    assertThat(rig.log).isEmpty();
  }

  @Test
  void aFailureThatAKeyInheritsIsLoggedIfBothItsFuturesAreCancelled() throws Exception {
    KeyedExecutor<String> keys = KeyedExecutor.create(executor);
    queue.waitFor(start.at(1));
    CompletableFuture<?> ofCommand = queue.submit(Rig.throwing(cause));
    keys.waitFor("key", queue.record());
    CompletableFuture<?> ofTask = keys.submit("key", () -> 1);
    Event end = keys.record("key").settled();
    start.signal(1);
    end.synchronize();

    assertThat(ofTask.cancel(false)).isTrue();
    assertThat(ofCommand.cancel(false)).isTrue();
    closeWhileRunningHelpers();

    assertThat(rig.log).extracting(LogRecord::getThrown).containsExactly(cause);
  }

  @Test
  void loggingAFailureDoesNotCountAsTellingTheOwnerOfItsQueue() throws Exception {
    failWhileHelpersWait(FutureOf.AN_EVENT).cancel(false);

    CompletableFuture.runAsync(queue::reset).join();

    assertThat(Rig.failureOf(() -> queue.enqueue(Rig.NO_OP))).hasCause(cause);
  }

  @Test
  void aCommandThatCancelsTheFutureLeavesTheLogToAHelper() throws Exception {
    CompletableFuture<?> future = failWhileHelpersWait(FutureOf.AN_EVENT);
    AtomicLong deviceThread = new AtomicLong();
    SoftwareQueue<Runnable> other = executor.newQueue("other");

    other.enqueue(
        () -> {
          deviceThread.set(Thread.currentThread().getId());
          future.cancel(false);
        });
    other.synchronize();
    closeWhileRunningHelpers();

    assertThat(rig.log)
        .extracting(LogRecord::getLongThreadID)
        .hasSize(1)
        .doesNotContain(deviceThread.get());
  }

  @ParameterizedTest
  @EnumSource
  void aFailureThatItsFutureGetsIsNotLogged(FutureOf kind) throws Exception {
    CompletableFuture<?> future = failWhileHelpersWait(kind);

    Rig.until(() -> runHelpers() && future.isDone());
    future.cancel(false);
    executor.close();

    assertThat(future.handle((value, thrown) -> thrown.getCause()).join()).isSameAs(cause);
    assertThat(rig.log).isEmpty();
  }

  @Test
  void aCloseThrowsWhatACommandThrewAfterTheWatchdogHadFailedItsFuture() throws Exception {
    Gate gate = rig.gate();
    CompletableFuture<Void> future =
        queue.submit(
            () -> {
              gate.run();
              Rig.throwing(cause).run();
            });
    gate.awaitEntered();
    Error stall = new Error("stalled");
    ExecutorInternals.failAsStalled(queue, 0, stall);
    Rig.until(() -> runHelpers() && future.isDone());

    gate.open();
    queue.record().settled().synchronize();

    assertThat(future.handle((value, thrown) -> thrown.getCause()).join()).isSameAs(stall);
    assertThat(Rig.failureOf(executor::close)).hasCause(cause);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatStoppedAScopeIsLoggedOnlyIfItsFutureIsCancelledJustAfterIt(boolean isCancelled) {
    Scope<Runnable> scope = Scope.open(executor, "request");
    scope.newQueue().waitFor(start.at(1));
    CompletableFuture<CompletableFuture<?>> own = new CompletableFuture<>();
    if (isCancelled) {
      scope.own(() -> own.join().cancel(false)); // It is closed just before the future would fail.
    }
    CompletableFuture<?> future =
        scope.finish(
            () -> {
              throw cause;
            });
    own.complete(future);

    start.signal(1);
    Rig.until(() -> runHelpers() && future.isDone());

    assertThat(future.isCancelled()).isEqualTo(isCancelled);
    assertThat(rig.log)
        .extracting(LogRecord::getThrown)
        .hasSize(isCancelled ? 1 : 0)
        .allSatisfy(logged -> assertThat(logged).isSameAs(cause));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatStoppedAQueueOfAScopeIsLoggedOnlyIfItIsNoCancel(boolean isCancel) {
    Scope<Runnable> scope = Scope.open(executor, "request");
    SoftwareQueue<Runnable> member = scope.newQueue();
    member.waitFor(start.at(1));
    member.enqueue(Rig.throwing(cause));
    CompletableFuture<CompletableFuture<?>> own = new CompletableFuture<>();
    scope.own(() -> own.join().cancel(false));
    CompletableFuture<?> future = scope.finish(() -> 1);
    own.complete(future);

    if (isCancel) {
      member.cancel();
    }
    start.signal(1);
    closeWhileRunningHelpers();

    assertThat(future).isCancelled();
    assertThat(rig.log)
        .hasSize(isCancel ? 0 : 1)
        .allSatisfy(each -> assertThat(each.getThrown().getCause()).isSameAs(cause));
  }

  @Test
  void whatATaskOfAKeyThrewIsLoggedOnceIfItsFutureIsCancelledJustAfterIt() throws Exception {
    KeyedExecutor<String> keys = KeyedExecutor.create(executor);
    CompletableFuture<?> future =
        keys.submit(
            "user",
            () -> {
              throw cause;
            });
    keys.record("user").synchronize();

    assertThat(future.cancel(false)).isTrue();
    closeWhileRunningHelpers();

    assertThat(rig.log).extracting(LogRecord::getThrown).containsExactly(cause);
    assertThat(rig.log).allSatisfy(each -> assertThat(each.getMessage()).contains("key 'user'"));
  }

  @Test
  void theCancelledFutureOfATaskDoesNotKeepWhatLaterStopsItsKey() throws Exception {
    KeyedExecutor<String> keys = KeyedExecutor.create(executor);
    Timeline ready = Timeline.create("ready");
    keys.waitFor("key", ready.at(1));
    CompletableFuture<?> future = keys.submit("key", () -> 1);
    future.cancel(false);
    WeakReference<Throwable> weak = failWithANewCause(ready);
    ready = null;

    Rig.until(() -> !keys.stoppedKeys().isEmpty());
    keys.reset("key");
    closeWhileRunningHelpers();

    Rig.untilCollected(weak);
    assertThat(future).isCancelled();
  }

  /** The other resource, which is closed after that one, counts its closes. */
  private Scope<Runnable> scopeWhoseLatestResourceThrows(AtomicInteger closes) {
    Scope<Runnable> scope = Scope.open(executor, "request");
    scope.own(closes::incrementAndGet);
    scope.own(Rig.throwing(cause)::run);
    return scope;
  }

  /** The first three tries fail, and this returns once a record has come through. */
  private void whileLogsFindTheHeapFull(Runnable action) {
    Logger logger = Logger.getLogger("dev.fenceline.executor");
    AtomicInteger tries = new AtomicInteger();
    logger.setFilter(
        record -> {
          if (tries.incrementAndGet() <= 3) {
            throw new OutOfMemoryError("on purpose");
          }
          return true;
        });
    try {
      action.run();
      Rig.until(() -> runHelpers() && !rig.log.isEmpty());
    } finally {
      logger.setFilter(null);
    }
  }

  private static WeakReference<Throwable> failWithANewCause(Timeline timeline) {
    Throwable made = new Exception("on purpose");
    timeline.fail(made);
    return new WeakReference<>(made);
  }

  private void cancelAsExceptionIsMade(InterceptedFutureOf kind, Runnable endWork) {
    CompletableFuture<CompletableFuture<?>> own = new CompletableFuture<>();
    CompletableFuture<?> future =
        kind.maker.apply(
            this,
            point -> {
              RuntimeException made = Event.failureOf(point);
              own.join().cancel(false);
              return made;
            });
    own.complete(future);
    endWork.run();
    closeWhileRunningHelpers();
    assertThat(future).isCancelled();
  }

  private Event cancelledEvent() {
    SoftwareQueue<Runnable> other = executor.newQueue("other");
    other.waitFor(start.at(1));
    Event event = other.record();
    other.cancel();
    return event;
  }

  private CompletableFuture<?> futureOf(Event event, Function<Point, RuntimeException> failureOf) {
    return FutureCompleter.futureOf(
        event.point(), leaf -> queue.control().state.futures, failureOf);
  }

  private CompletableFuture<?> failWhileHelpersWait(FutureOf kind) throws Exception {
    queue.waitFor(start.at(1));
    CompletableFuture<?> future = kind.maker.apply(this);
    Event end = queue.record();
    start.signal(1);
    end.settled().synchronize();
    Rig.until(() -> !batches.isEmpty());
    return future;
  }

  private SoftwareQueue<Runnable> failing() {
    queue.enqueue(Rig.throwing(cause));
    return queue;
  }

  private void closeWhileRunningHelpers() {
    CompletableFuture<Void> closed = CompletableFuture.runAsync(executor::close);
    Rig.until(() -> runHelpers() && closed.isDone());
    closed.join();
  }

  private boolean runHelpers() {
    for (Runnable batch = batches.poll(); batch != null; batch = batches.poll()) {
      batch.run();
    }
    return true;
  }
}
