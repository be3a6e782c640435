package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The futures of commands. */
class SubmitTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final Timeline timeline = Timeline.create("t");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void valuesComeInOrderAndOnAHelper(boolean shared) {
    SoftwareQueue<Runnable> queue = open(shared);
    queue.waitFor(timeline.at(1));
    List<CompletableFuture<Integer>> futures = new ArrayList<>();
    List<CompletableFuture<Boolean>> checks = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      int value = i;
      CompletableFuture<?> before = i == 0 ? null : futures.get(i - 1);
      futures.add(SoftwareQueue.supplyAsync(queue, () -> value));
      checks.add(
          futures
              .get(i)
              .thenApply(
                  got ->
                      got == value
                          && (before == null || before.isDone())
                          && Thread.currentThread().getName().equals("fenceline-helper")));
    }
    timeline.signal(1);

    assertThat(checks).allMatch(CompletableFuture::join);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void futuresOfCommandsAndOfEventsShareOneOrder(boolean shared) {
    SoftwareQueue<Runnable> queue = open(shared);
    Random random = new Random(1);
    AtomicInteger overtaken = new AtomicInteger();
    CompletableFuture<?> last = CompletableFuture.completedFuture(null);
    for (int i = 0; i < 3000; i++) {
      CompletableFuture<?> before = last;
      if (random.nextInt(8) == 0) {
        queue.enqueue(Rig.NO_OP);
        last = queue.record().toCompletableFuture();
      } else {
        last = queue.submit(Rig.NO_OP);
      }
      CompletableFuture<?> unused =
          last.thenRun(() -> overtaken.addAndGet(before.isDone() ? 0 : 1));
    }
    executor.close();

    assertThat(last).isCompleted();
    assertThat(overtaken).hasValue(0);
  }

  @Test
  void manyThreadsGetTheirOwnValuesInTheOrderThatTheyRan() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(64).open();
    int each = 2000;
    int[] next = {0};
    CompletableFuture<?>[] byTurn = new CompletableFuture<?>[4 * each];
    AtomicInteger overtaken = new AtomicInteger();
    List<CompletableFuture<Integer>> all = Collections.synchronizedList(new ArrayList<>());
    List<Call> calls = new ArrayList<>();
    for (int thread = 0; thread < 4; thread++) {
      calls.add(
          Call.start(
              "producer",
              () -> {
                CompletableFuture<?> before = CompletableFuture.completedFuture(null);
                for (int i = 0; i < each; i++) {
                  CompletableFuture<?> earlier = before;
                  CompletableFuture<Integer> own =
                      SoftwareQueue.supplyAsync(queue, () -> next[0]++);
                  all.add(
                      own.whenComplete(
                          (turn, thrown) -> {
                            byTurn[turn] = own;
                            overtaken.addAndGet(earlier.isDone() ? 0 : 1);
                          }));
                  before = own;
                }
              }));
    }
    for (Call call : calls) {
      call.join();
    }
    all.forEach(CompletableFuture::join);

    assertThat(byTurn).doesNotContainNull();
    assertThat(overtaken).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100})
  void aFutureDoesNotWaitForTheCommandBehindIt(int quick) throws Exception {
    SoftwareQueue<Runnable> queue = open(false);
    queue.waitFor(timeline.at(1));
    List<CompletableFuture<Void>> futures =
        Stream.generate(() -> queue.submit(Rig.NO_OP)).limit(quick).toList();
    Gate gate = rig.gate();
    queue.enqueue(gate);
    timeline.signal(1);

    futures.forEach(CompletableFuture::join);
    Event.from(futures.get(quick - 1)).settled().synchronize();
    assertThat(queue.stats().finished()).isEqualTo(quick + 1);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aFailureGoesToItsOwnFutureUnderEveryPolicy() throws Exception {
    for (ErrorPolicy policy :
        List.of(
            ErrorPolicy.failFast(),
            ErrorPolicy.failAtBarrier(),
            ErrorPolicy.reportTo(failure -> {}))) {
      SoftwareQueue<Runnable> queue = executor.queue("q").errorPolicy(policy).open();
      Timeline start = Timeline.create("start");
      queue.waitFor(start.at(1));
      IOException first = new IOException("first");
      CompletableFuture<Integer> before = SoftwareQueue.supplyAsync(queue, () -> 1);
      CompletableFuture<Object> failing =
          SoftwareQueue.supplyAsync(
              queue,
              () -> {
                throw first;
              });
      CompletableFuture<Integer> after = SoftwareQueue.supplyAsync(queue, () -> 3);
      CancellationException second = new CancellationException("thrown, not cancelled");
      CompletableFuture<Void> last = queue.submit(Rig.throwing(second));
      start.signal(1);

      assertThat(before.get()).isOne();
      assertThatThrownBy(failing::get).isInstanceOf(ExecutionException.class).hasCause(first);
      if (policy.toString().contains("fast")) {
        assertThatThrownBy(after::get)
            .cause()
            .isInstanceOf(CommandFailedException.class)
            .hasCause(first);
        assertThatThrownBy(last::get).hasRootCauseMessage("first");
      } else {
        assertThat(after.get()).isEqualTo(3);
        assertThatThrownBy(last::get).hasCause(second);
      }
      assertThat(last.isCancelled()).isFalse();
      if (policy.toString().contains("barrier")) {
        assertThat(Rig.failureOf(queue::synchronize).furtherFailures()).isOne();
      }
      queue.close();
    }
    assertThat(rig.log).isEmpty();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCloseDoesNotThrowWhatAFutureIsAboutToReport() {
    SoftwareQueue<Runnable> queue = open(false);
    queue.waitFor(timeline.at(1));
    CompletableFuture<?> unused = queue.submit(Rig.NO_OP).thenRun(rig.gate());
    queue.enqueue(Rig.throwing(new IOException()));
    CompletableFuture<Void> skipped = queue.submit(Rig.NO_OP);
    timeline.signal(1);

    queue.close();

    assertThatThrownBy(skipped::join).hasRootCauseInstanceOf(IOException.class);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aFailureBehindACancelledFutureIsStillReported() throws Exception {
    SoftwareQueue<Runnable> queue = open(false);
    Gate gate = rig.gate();
    CompletableFuture<Void> running =
        queue.submit(
            () -> {
              gate.run();
              throw new IllegalArgumentException();
            });
    gate.awaitEntered();

    assertThat(running.cancel(false)).isTrue();
    gate.open();

    assertThat(Rig.failureOf(queue::close)).hasCauseInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelledQueuesFuturesAreCancelledAndItsRunningCommandKeepsItsValue(boolean shared)
      throws Exception {
    SoftwareQueue<Runnable> queue = open(shared);
    Gate gate = rig.gate();
    CompletableFuture<Void> running = queue.submit(gate);
    gate.awaitEntered();
    queue.waitFor(timeline.at(1));
    CompletableFuture<Void> waiting = queue.submit(rig.step("waiting"));

    queue.cancel();
    CompletableFuture<Void> refused = queue.submit(rig.step("refused"));
    gate.open();

    running.join();
    assertThatThrownBy(waiting::join).isInstanceOf(CancellationException.class);
    assertThat(List.of(waiting, refused)).allMatch(CompletableFuture::isCancelled);
    queue.reset();
    queue.submit(rig.step("afresh")).join();
    assertThat(rig.ran).containsExactly("afresh");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cancellingAFutureSkipsItsCommandAlone(boolean shared) throws Exception {
    SoftwareQueue<Runnable> queue = open(shared);
    Random random = new Random(2);
    List<String> expected = new ArrayList<>();
    queue.waitFor(timeline.at(1));
    for (int i = 0; i < 600; i++) {
      int kind = i == 599 ? 0 : random.nextInt(4);
      if (kind == 0) {
        queue.submit(rig.step("cancelled")).cancel(false);
      } else if (kind == 1) {
        queue.enqueue(rig.step("" + i));
      } else {
        CompletableFuture<?> unused = queue.submit(rig.step("" + i));
      }
      if (kind != 0) {
        expected.add("" + i);
      }
    }
    timeline.signal(1);
    queue.synchronize();

    assertThat(rig.ran).isEqualTo(expected);
    assertThat(queue.stats().skipped()).isEqualTo(600 - expected.size());
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCommandMayCancelTheOneRightBehindIt() throws Exception {
    SoftwareQueue<Runnable> queue = open(false);
    AtomicReference<Future<?>> next = new AtomicReference<>();
    queue.waitFor(timeline.at(1));
    queue.enqueueAll(Collections.nCopies(50, Rig.NO_OP));
    queue.enqueue(() -> next.get().cancel(false));
    next.set(queue.submit(rig.step("cancelled")));
    queue.enqueue(rig.step("after"));
    timeline.signal(1);

    queue.synchronize();

    assertThat(rig.ran).containsExactly("after");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.HOST_ONLY)
  void anAbortFailsTheFuturesAtOnceAndReturnsThePlainCommands(boolean shared) throws Exception {
    SoftwareQueue<Runnable> queue = open(shared);
    Gate gate = rig.gate();
    CompletableFuture<Void> stuck = queue.submit(gate);
    gate.awaitEntered();
    Runnable kept = rig.step("kept");
    queue.submit(rig.step("cancelled")).cancel(false);
    CompletableFuture<Void> waiting = queue.submit(kept);

    assertThat(executor.abort()).containsExactly(kept);

    assertThatThrownBy(stuck::join).hasCauseInstanceOf(CommandFailedException.class);
    assertThatThrownBy(waiting::join).hasMessageContaining("was aborted");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void theWatchdogFindsAStuckCommandBehindAFuture() {
    WorkExecutor<Runnable> watched =
        rig.build(
            rig.builder(HostDevice.withQueues(1))
                .watchdog(Watchdog.failAfter(Duration.ofMillis(300))));
    SoftwareQueue<Runnable> queue = watched.newQueue("q");
    Event start = Event.from(timeline.at(1).toCompletableFuture());
    queue.waitFor(start);
    CompletableFuture<Void> quick = queue.submit(Rig.NO_OP);
    CompletableFuture<Void> stuck = queue.submit(rig.gate());
    CompletableFuture<Void> behind = queue.submit(Rig.NO_OP);
    timeline.signal(1);

    assertThatThrownBy(behind::join).hasRootCauseInstanceOf(StallException.class);
    assertThat(stuck).isCompletedExceptionally();
    assertThat(quick).isCompleted();
  }

  @Test
  void aContinuationMayWaitForALaterFutureAndForItsOwnSibling() {
    SoftwareQueue<Runnable> queue = open(false);
    queue.waitFor(timeline.at(1));
    CompletableFuture<Void> first = queue.submit(Rig.NO_OP);
    CompletableFuture<Integer> later = SoftwareQueue.supplyAsync(queue, () -> 2);
    CompletableFuture<Integer> sibling = first.thenApply(nothing -> 1);
    CompletableFuture<Integer> sum = first.thenApply(nothing -> sibling.join() + later.join());
    timeline.signal(1);

    assertThat(sum.join()).isEqualTo(3);
  }

  @Test
  void aCloseWaitsForAContinuationThatOthersHavePassed() throws Exception {
    SoftwareQueue<Runnable> queue = open(false);
    queue.waitFor(timeline.at(1));
    Gate gate = rig.gate();
    CompletableFuture<?> unused = queue.submit(Rig.NO_OP);
    CompletableFuture<Void> slow = queue.submit(Rig.NO_OP).thenRun(gate);
    CompletableFuture<Void> later = queue.submit(Rig.NO_OP);
    timeline.signal(1);
    later.join();

    Call close = Call.looking(executor::close);
    gate.open();
    close.join();

    assertThat(slow).isCompleted();
  }

  @Test
  void waitsThatCouldNeverEndAreRefused() {
    SoftwareQueue<Runnable> queue = open(true);
    CompletableFuture<Throwable> inACallback = new CompletableFuture<>();
    queue.callback(
        () -> inACallback.complete(catchThrowable(() -> queue.submit(Rig.NO_OP).join())));

    assertThat(inACallback.join()).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aTryGivesNothingOnAFullQueueAndMisuseStillThrows() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").capacity(1).open();
    Gate gate = rig.hold(queue);

    assertThat(queue.trySubmit(Rig.NO_OP)).isEmpty();
    assertThat(SoftwareQueue.trySupplyAsync(queue, () -> 1)).isEmpty();
    gate.open();
    queue.synchronize();
    assertThat(SoftwareQueue.trySupplyAsync(queue, () -> 1).orElseThrow().join()).isOne();
    assertThatNullPointerException().isThrownBy(() -> queue.submit(null).join());
    queue.close();
    assertThatIllegalStateException().isThrownBy(() -> queue.submit(Rig.NO_OP).join());
  }

  @Test
  void aFutureThatIsKeptKeepsNeitherItsQueueNorOtherValues() {
    SoftwareQueue<Runnable> queue = open(false);
    WeakReference<Object> state = new WeakReference<>(queue.control().state);
    CompletableFuture<Void> kept = queue.submit(Rig.NO_OP);
    WeakReference<Object> later =
        new WeakReference<>(SoftwareQueue.supplyAsync(queue, Object::new).join());
    Rig.untilCollected(later);
    queue.close();
    queue = null;

    Rig.untilCollected(state);
    assertThat(kept).isCompleted();
  }

  @Test
  void onAHostDeviceFuturesDoNotCutTheQueue() {
    SteppedExecutor<Runnable> stepped =
        SteppedExecutor.ofTasks(DeviceKind.INLINE, 1, SystemParker.INSTANCE);
    SoftwareQueue<Runnable> queue = stepped.open("q", 0, 128);
    List<CompletableFuture<Void>> futures =
        Stream.generate(() -> queue.submit(Rig.NO_OP)).limit(100).toList();
    stepped.answerSignals();

    assertThat(stepped.hardware(0).commandsHeld()).isEqualTo(100);
    stepped.hardware(0).runNext();
    futures.forEach(CompletableFuture::join);
  }

  @Test
  void onADriverASubmittedCommandEndsItsBatch() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1, Trait.IN_ORDER);
    SoftwareQueue<String> queue = stepped.executor.queue("q").open();
    SteppedExecutor.fill(queue, 1000); // So that its batches have grown.
    stepped.runAll(1);
    stepped.device.ran.clear();
    SteppedExecutor.fill(queue, 2);
    CompletableFuture<Void> future = queue.submit("submitted");
    SteppedExecutor.fill(queue, 2);
    stepped.dispatch();

    stepped.hardware(0).runNext();

    assertThat(stepped.device.ran).containsExactly("q", "q", "submitted");
    future.join();
  }

  @Test
  void anInlineDeviceThatTakesCommandsItselfGetsNoneBehindAFuture() {
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.RUNS_INLINE);
    SoftwareQueue<String> queue = stepped.open("q", 0, 8);
    queue.enqueue("plain");
    CompletableFuture<Void> future = queue.submit("submitted");
    queue.enqueue("behind");
    stepped.answerSignals();

    Batch<String> slice = stepped.hardware(0).take();
    assertThat(Stream.generate(slice::next).limit(3)).containsExactly("plain", "submitted", null);
    slice.failed(1, new IOException());
    stepped.hardware(0).complete(slice);

    assertThatThrownBy(future::join).hasCauseInstanceOf(IOException.class);
    assertThat(queue.stats().skipped()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void everyKindOfDeviceRunsSkipsAndFailsTheRightCommands(DeviceKind kind) {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofTasks(kind, 1, SystemParker.INSTANCE);
    SoftwareQueue<Runnable> queue =
        stepped.executor.queue("q").errorPolicy(ErrorPolicy.reportTo(failure -> {})).open();
    queue.enqueue(rig.step("plain"));
    queue.submit(rig.step("cancelled")).cancel(false);
    queue.enqueue(Rig.throwing(new IllegalStateException()));
    CompletableFuture<Void> sound = queue.submit(rig.step("sound"));
    CompletableFuture<Void> failing = queue.submit(Rig.throwing(new IllegalArgumentException()));

    stepped.runDry();

    assertThatThrownBy(failing::join).hasCauseInstanceOf(IllegalArgumentException.class);
    assertThat(sound).isCompleted();
    assertThat(rig.ran).containsExactly("plain", "sound");
    assertThat(queue.stats().skipped()).isOne();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aQueuesCompletionFailsWhileItsWorkStillRunsAndOtherwiseWaitsForTheClose() throws Exception {
    SoftwareQueue<Runnable> sound = executor.newQueue("sound", 0);
    SoftwareQueue<Runnable> held = executor.newQueue("held", 1);
    CompletableFuture<Void> ofSound = sound.completion();
    CompletableFuture<Void> ofHeld = held.completion();
    rig.hold(held);
    sound.submit(Rig.NO_OP).join();
    assertThat(ofSound).isNotDone();

    sound.closeAsync();
    held.cancel();
    held.reset();

    ofSound.join();
    assertThatThrownBy(ofHeld::join).hasRootCauseInstanceOf(CancellationException.class);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aFutureThatACommandCancelsHasItsValueOnlyIfItRan() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
    SoftwareQueue<Runnable> other = executor.newQueue("other", 1);
    for (int round = 1; round <= 500; round++) {
      queue.waitFor(timeline.at(round));
      CompletableFuture<Integer> future = SoftwareQueue.supplyAsync(queue, () -> 1);
      other.waitFor(timeline.at(round));
      other.enqueue(() -> future.completeExceptionally(new TimeoutException()));
      timeline.signal(round);

      assertThat(future.exceptionally(thrown -> thrown instanceof TimeoutException ? 2 : 3).join())
          .isIn(1, 2);
    }
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void behindACancelledFutureAnAbortReturnsEachCommandThatDoesNotRun() throws Exception {
    SoftwareQueue<Runnable> queue = open(false);
    Gate gate = rig.gate();
    queue.waitFor(timeline.at(1));
    queue.enqueueAll(Collections.nCopies(300, Rig.NO_OP));
    queue.enqueue(gate);
    queue.submit(Rig.NO_OP).cancel(false);
    queue.enqueueAll(Collections.nCopies(100, rig.step("behind")));
    Event end = queue.record();
    timeline.signal(1);
    gate.awaitEntered();

    int returned = executor.abort().size();
    gate.open();
    end.settled().synchronize();

    assertThat(returned + rig.ran.size()).isEqualTo(100);
  }

  @Test
  void aTimeoutSkipsTheCommandAndRunsNoContinuationOnTheSharedTimer() throws Exception {
    SoftwareQueue<Runnable> queue = open(false);
    queue.waitFor(timeline.at(1));
    CompletableFuture<Void> future = queue.submit(rig.step("late"));
    CompletableFuture<String> thread =
        future.handle((value, thrown) -> Thread.currentThread().getName());

    assertThat(future.orTimeout(1, TimeUnit.MILLISECONDS)).isSameAs(future);

    assertThat(thread.join()).isEqualTo("fenceline-helper");
    assertThat(
            SoftwareQueue.supplyAsync(queue, () -> 1)
                .completeOnTimeout(2, 1, TimeUnit.MILLISECONDS)
                .join())
        .isEqualTo(2);
    timeline.signal(1);
    queue.synchronize();
    assertThat(rig.ran).isEmpty();
  }

  private SoftwareQueue<Runnable> open(boolean shared) {
    QueueBuilder<Runnable> builder = executor.queue("q");
    return (shared ? builder.shared() : builder).open();
  }
}
