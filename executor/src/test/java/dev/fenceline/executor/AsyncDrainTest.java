package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A drain counts its futures' continuations as its own work, on whichever thread they run. */
@Tag(Rig.HOST_ONLY)
class AsyncDrainTest {
  private static final Duration AMPLE = Duration.ofHours(1);
  private static final Executor NEW_THREAD = task -> new Thread(task).start();

  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> first = executor.newQueue("first", 0);
  private final SoftwareQueue<Runnable> store =
      executor.queue("store").hardwareQueue(1).shared().open();
  private final AtomicInteger stored = new AtomicInteger();
  private final Runnable toStore = this::enqueueOne;

  /** The tasks of a pool that has not got to them. */
  private final List<Runnable> unstarted = new CopyOnWriteArrayList<>();

  static Stream<Method> asyncMethods() {
    return Stream.of(CompletionStage.class.getMethods())
        .filter(method -> method.getName().endsWith("Async"));
  }

  @ParameterizedTest
  @MethodSource("asyncMethods")
  void eachKindIsAwaitedAndMayAdd(Method method) throws Exception {
    Gate gate = rig.gate();
    CompletableFuture<Void> future = first.submit(Rig.NO_OP);
    if (method.getName().startsWith("exceptionally")) {
      future = future.thenRun(() -> Integer.parseInt("bad"));
    }
    Runnable action =
        () -> {
          gate.run();
          toStore.run();
        };
    method.invoke(
        future,
        Stream.of(method.getParameterTypes())
            .map(type -> argument(type, action, CompletableFuture.completedFuture(null)))
            .toArray());
    gate.awaitEntered();

    Call drain = startDraining();
    gate.open();
    drain.join();

    assertThat(stored).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void chainsThatAPoolHasNotStartedAllArrive(boolean areAttachedLate) throws Exception {
    Gate gate = rig.hold(first);
    if (areAttachedLate) {
      gate.open();
    }
    for (int item = 0; item < 100; item++) {
      CompletableFuture<Void> future = first.submit(Rig.NO_OP);
      if (areAttachedLate) {
        future.join();
      }
      CompletableFuture<?> unused =
          future
              .thenRunAsync(toStore, unstarted::add)
              .thenRunAsync(toStore, NEW_THREAD)
              .thenRun(toStore);
    }
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isTrue());
    Rig.until(() -> !executor.isHealthy());
    gate.open();
    Rig.until(() -> unstarted.size() == 100);
    drain.awaitMoreLooks();

    unstarted.forEach(Runnable::run);
    drain.join();

    assertThat(stored).hasValue(300);
  }

  @Test
  void aMinimalStageIsTrackedTooAndCannotBeCompleted() throws Exception {
    CompletableFuture<Void> future = first.submit(Rig.NO_OP);
    CompletionStage<Void> stage = future.minimalCompletionStage().thenRun(Rig.NO_OP);
    CompletionStage<Void> last = stage.thenRunAsync(toStore, unstarted::add);
    last.toCompletableFuture().cancel(false);
    assertThat((Object) last).isNotInstanceOf(CompletableFuture.class);
    assertThat(List.of(last, stage).indexOf(stage)).isEqualTo(1);
    assertThatThrownBy(() -> stage.thenRun(null)).isInstanceOf(NullPointerException.class);
    Rig.until(() -> unstarted.size() == 1);
    Call drain = startDraining();

    unstarted.forEach(Runnable::run);
    drain.join();

    assertThat(last).isCompleted();
    assertThat(stored).hasValue(1);
  }

  @Test
  void oneThatIsNeverRunFailsTheDrainButNotAClose() {
    WorkExecutor<Runnable> closed = rig.start(1);
    CompletableFuture<?> unused = done(closed.newQueue("q")).thenRunAsync(toStore, unstarted::add);
    unused = done(first).thenRunAsync(toStore, unstarted::add);

    assertThat(closed.close(AMPLE)).isTrue();
    assertThat(executor.drain(Duration.ofMillis(50))).isFalse();
    assertThat(unstarted).hasSize(2);
    assertThat(rig.log).anyMatch(record -> record.getMessage().contains("Async continuation"));
  }

  @Test
  void oneWhosePoolTerminatesIsNotAwaited() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    Gate gate = rig.gate();
    pool.execute(gate);
    gate.awaitEntered();
    CompletableFuture<?> unused = done(first).thenRunAsync(toStore, pool);
    Call drain = startDraining();

    unstarted.addAll(pool.shutdownNow());
    gate.open();
    drain.join();

    assertThat(unstarted).hasSize(1);
  }

  static Stream<Method> methodsThatWaitForAnotherStage() {
    return Stream.of(CompletionStage.class.getMethods())
        .filter(method -> method.getName().matches(".*(Compose|Combine|Both|Either).*"));
  }

  @ParameterizedTest
  @MethodSource("methodsThatWaitForAnotherStage")
  void whatFollowsAForeignStageIsAwaitedAndMayAdd(Method method) throws Exception {
    CompletableFuture<Object> foreign = new CompletableFuture<>();
    CompletableFuture<Void> own = first.submit(Rig.NO_OP);
    if (method.getName().startsWith("exceptionally")) {
      own = own.thenRun(() -> Integer.parseInt("bad"));
    } else if (method.getName().contains("Either")) {
      own = first.completion();
    }
    Object[] arguments =
        Stream.of(method.getParameterTypes())
            .map(type -> argument(type, Rig.NO_OP, foreign))
            .toArray();
    CompletableFuture<?> derived = (CompletableFuture<?>) method.invoke(own, arguments);
    CompletableFuture<?> unused = derived.thenRun(toStore).thenRunAsync(toStore, NEW_THREAD);
    Gate gate = rig.hold(first);
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isTrue());
    Rig.until(() -> drain.isIn("await"));
    if (!method.getName().contains("Either")) { // Only the close ends that one's own stage.
      gate.open();
      drain.awaitMoreLooks();
    }

    foreign.complete(null);
    gate.open();
    drain.join();

    assertThat(stored).hasValue(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneThatIsJoinedToUnfinishedWorkDuringTheDrainIsInside(boolean needsBoth) throws Exception {
    Gate gate = rig.hold(first);
    CompletableFuture<Void> own = first.submit(Rig.NO_OP);
    CompletableFuture<Void> foreign = new CompletableFuture<>();
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isTrue());
    Rig.until(() -> drain.isIn("await"));
    CompletableFuture<Void> derived =
        needsBoth ? own.runAfterBoth(foreign, toStore) : own.runAfterEither(foreign, toStore);
    if (needsBoth) {
      gate.open();
      drain.awaitMoreLooks();
    }

    foreign.complete(null);
    derived.join();
    gate.open();
    drain.join();

    assertThat(stored).hasValue(1);
  }

  @Test
  void whatFollowsAnotherExecutorsFutureIsAwaitedAndMayAdd() throws Exception {
    SoftwareQueue<Runnable> remote = rig.start(1).newQueue("remote");
    Gate remoteGate = rig.hold(remote);
    Gate gate = rig.gate();
    CompletableFuture<?> unused =
        done(first).thenCompose(of(remote.submit(Rig.NO_OP))).thenRun(gate).thenRun(toStore);
    Call drain = startDraining();

    remoteGate.open();
    gate.awaitEntered();
    drain.awaitMoreLooks();
    gate.open();
    drain.join();

    assertThat(stored).hasValue(1);
  }

  @Test
  void aForeignStagePassesOnItsValueOrFailureAsWithAPlainFuture() {
    CompletableFuture<String> value = new CompletableFuture<>();
    CompletableFuture<String> failing = new CompletableFuture<>();
    CompletableFuture<String> cancelled = new CompletableFuture<>();
    CompletableFuture<Void> done = done(first);
    List<CompletableFuture<String>> derived =
        Stream.of(value, failing, cancelled).map(each -> done.thenCompose(none -> each)).toList();
    RuntimeException cause = new RuntimeException("on purpose");

    value.complete("value");
    failing.completeExceptionally(cause);
    cancelled.cancel(false);

    assertThat(derived.get(0)).isCompletedWithValue("value");
    assertThatThrownBy(derived.get(1)::join).cause().isSameAs(cause);
    assertThatThrownBy(derived.get(2)::join).hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void aForeignStageThatIsNoLongerNeededIsNotAwaited() {
    CompletableFuture<Void> never = new CompletableFuture<>();
    CompletableFuture<Void> done = done(first);
    first.submit(Rig.NO_OP).runAfterEither(never, toStore).join();
    Rig.until(() -> never.getNumberOfDependents() == 0);
    done.thenCompose(none -> never).cancel(false);
    done.runAfterBoth(never, toStore).complete(null);
    CompletableFuture<Void> atTheClose = first.completion().runAfterEither(never, Rig.NO_OP);
    assertThatThrownBy(() -> done.runAfterBoth(never, null))
        .isInstanceOf(NullPointerException.class);

    assertThat(executor.drain(AMPLE)).isTrue();

    assertThat(atTheClose).isCompleted();
    assertThat(stored).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDrainThatIsAnotherContinuationOfAForeignStageDoesNotWaitForItself(boolean isInside) {
    CompletableFuture<Void> signal = new CompletableFuture<>();
    CompletableFuture<Void> done = done(first);
    CompletableFuture<?> unused = done.thenCompose(none -> signal).thenRun(toStore);
    CompletableFuture<Boolean> drained =
        (isInside ? done.thenCompose(none -> signal) : signal)
            .thenApply(none -> executor.drain(AMPLE));

    signal.complete(null);

    assertThat(drained).isCompletedWithValue(true);
    assertThat(stored).hasValue(1);
  }

  @Test
  void aContinuationOfAForeignStageMayWaitForWhatIsCombinedWithThatStage() throws Exception {
    Gate gate = rig.hold(first);
    CompletableFuture<String> foreign = new CompletableFuture<>();
    CompletableFuture<String> combined =
        first.submit(Rig.NO_OP).thenCombine(foreign, (none, value) -> value);
    CompletableFuture<String> joined =
        foreign.thenApply(
            value -> {
              gate.open();
              return combined.join();
            });

    Call.start("completer", () -> foreign.complete("value")).join();

    assertThat(joined).isCompletedWithValue("value");
  }

  @Test
  void aDrainThatFollowsACancelDoesNotWaitForWhatWasCancelled() {
    CompletableFuture<Void> never = new CompletableFuture<>();
    CompletableFuture<Void> derived = done(first).thenCompose(none -> never);
    CompletableFuture<Boolean> drained = derived.handle((none, thrown) -> executor.drain(AMPLE));

    derived.cancel(false);

    assertThat(drained).isCompletedWithValue(true);
  }

  @Test
  void aRaceThatAForeignStageHasWonAlreadyIsStillTheExecutorsOwn() throws Exception {
    CompletableFuture<?> unused =
        first
            .completion()
            .runAfterEither(CompletableFuture.completedFuture(null), Rig.NO_OP)
            .thenRunAsync(toStore, unstarted::add);
    Call drain = startDraining();

    unstarted.forEach(Runnable::run);
    drain.join();

    assertThat(stored).hasValue(1);
  }

  @Test
  void aLongChainOfForeignStagesUnwindsOnAnyStack() throws Exception {
    CompletableFuture<Void> done = done(first);
    CompletableFuture<Integer> innermost = new CompletableFuture<>();
    CompletableFuture<Integer> chain = innermost;
    for (int link = 0; link < 5_000; link++) {
      CompletableFuture<Integer> foreign =
          CompletableFuture.completedFuture(0).thenCompose(of(chain));
      chain = done.thenCompose(of(foreign));
    }
    CompletableFuture<?> unused = chain.thenRun(toStore);
    Call drain = startDraining();

    innermost.complete(7);
    drain.join();

    assertThat(chain).isCompletedWithValue(7);
    assertThat(stored).hasValue(1);
  }

  @Test
  void oneThatAPoolHasRejectedSkippedOrDiscardedIsNotAwaited() throws Exception {
    CompletableFuture<Void> done = done(first);
    CompletableFuture<Void> rejected =
        done.thenRunAsync(
            toStore,
            task -> {
              unstarted.add(task);
              throw new RejectedExecutionException();
            });
    SoftwareQueue<Runnable> cancelled = executor.queue("cancelled").shared().open();
    cancelled.waitFor(Timeline.create("never").at(1));
    Executor view = SoftwareQueue.asExecutorService(cancelled);
    CompletableFuture<Void> skipped =
        done.thenRunAsync(
            toStore,
            task -> {
              unstarted.add(task);
              view.execute(task);
            });
    cancelled.cancel();
    CompletableFuture<?> unused = done.thenRunAsync(toStore, discarded -> {});

    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isTrue());
    Rig.until(
        () -> {
          System.gc();
          return rig.threads.stream().noneMatch(Thread::isAlive);
        });
    drain.join();

    assertThatThrownBy(rejected::join).hasCauseInstanceOf(RejectedExecutionException.class);
    assertThatThrownBy(skipped::join).isInstanceOf(CancellationException.class);
    assertThat(unstarted).hasSize(2);
  }

  @Test
  void oneThatTheOutsideStartsIsOutside() throws Exception {
    CompletableFuture<Void> done = done(first);
    SoftwareQueue<Runnable> full = executor.queue("full").capacity(1).open();
    Gate gate = rig.hold(full);
    CompletableFuture<Void> afterRoom = full.whenRoom(1).thenRunAsync(toStore, NEW_THREAD);
    CompletableFuture<Void> atOnce = store.whenRoom(1).thenRunAsync(toStore, unstarted::add);
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isTrue());
    Rig.until(() -> drain.isIn("await"));

    assertThatThrownBy(done.thenRunAsync(toStore, NEW_THREAD)::join)
        .hasMessageContaining("draining");
    unstarted.forEach(Runnable::run);
    gate.open();
    drain.join();

    assertThatThrownBy(atOnce::join).hasMessageContaining("draining");
    assertThatThrownBy(afterRoom::join).hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void oneThatACommandStartsOnAFutureThatIsDoneIsInside() throws Exception {
    CompletableFuture<Void> done = done(first);
    Gate gate = rig.hold(first);
    first.enqueue(
        () -> {
          CompletableFuture<?> unused = done.thenRunAsync(toStore, unstarted::add);
        });
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isTrue());
    Rig.until(() -> drain.isIn("await"));
    gate.open();
    Rig.until(() -> unstarted.size() == 1);
    drain.awaitMoreLooks();

    unstarted.forEach(Runnable::run);
    drain.join();

    assertThat(stored).hasValue(1);
  }

  @Test
  void oneMayDrainAndThenWaitsForTheOthersAlone() {
    CompletableFuture<Void> done = done(first);
    CompletableFuture<?> unused = done.thenRunAsync(toStore, unstarted::add);
    CompletableFuture<Boolean> drained =
        done.thenApplyAsync(nothing -> executor.drain(AMPLE), NEW_THREAD);
    Rig.until(() -> !executor.isHealthy());

    unstarted.forEach(Runnable::run);

    assertThat(drained.join()).isTrue();
    assertThat(stored).hasValue(1);
  }

  private void enqueueOne() {
    store.enqueue(stored::incrementAndGet);
  }

  private static CompletableFuture<Void> done(SoftwareQueue<Runnable> queue) {
    CompletableFuture<Void> future = queue.submit(Rig.NO_OP);
    future.join();
    return future;
  }

  private static <T> Function<Object, CompletableFuture<T>> of(CompletableFuture<T> stage) {
    return input -> stage;
  }

  private static Object argument(Class<?> type, Runnable action, Object other) {
    if (type == Executor.class) {
      return NEW_THREAD;
    }
    if (type == CompletionStage.class) {
      return other;
    }
    return Proxy.newProxyInstance(
        AsyncDrainTest.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          action.run();
          return other;
        });
  }

  private Call startDraining() {
    return Call.looking(() -> assertThat(executor.drain(AMPLE)).isTrue());
  }
}
