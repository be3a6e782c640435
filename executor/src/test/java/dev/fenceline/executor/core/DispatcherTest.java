package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.Rig;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.QuietLog;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who sees to posted work while the token is taken. The test plays the token's holder. */
class DispatcherTest {
  private final Error bug = new Error("bug");
  private SteppedExecutor<Runnable> stepped;
  private Dispatcher<Runnable> dispatcher;
  private SoftwareQueue<Runnable> queue;

  @BeforeEach
  void silenceTheLog() {
    QuietLog.install();
  }

  @AfterEach
  void restoreTheLog() {
    QuietLog.uninstall();
  }

  @ParameterizedTest
  @EnumSource
  void anErrorAsACommandSettlesLosesTheDeviceAndFreesTheToken(DeviceKind kind) {
    start(kind);
    queue.enqueue(() -> {});
    failAsTheTailSettles();

    stepped.runDry();

    assertLostWithTheTokenFree();
  }

  @ParameterizedTest
  @EnumSource
  void soDoesAnErrorInATurn(DeviceKind kind) {
    start(kind);
    queue.waitFor(Event.allOf());
    failAsTheTailSettles();

    stepped.runDry();

    assertLostWithTheTokenFree();
  }

  @ParameterizedTest
  @EnumSource
  void theHolderTidiesForWhoeverMarkedTheToken(DeviceKind kind) {
    start(kind);
    Event cancelled = cancelWhileTheTokenIsTaken();

    dispatcher.release(false);

    assertThat(cancelled.isComplete()).isTrue();
  }

  @Test
  void soDoesAThreadThatStepsTheDevice() {
    start(DeviceKind.TIMED);
    stepped.hardware(0).room = 0;
    queue.enqueue(() -> {});
    Event event = queue.record();

    stepped.device.host.step(
        0,
        () -> {
          queue.cancel();
          return false;
        });

    assertThat(event.isComplete()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void aWorkerThatEndsTidiesWhatWasLeftToIt(DeviceKind kind) {
    start(kind);
    Event cancelled = cancelWhileTheTokenIsTaken();
    dispatcher.token.release();

    stepped.engine.workerFor(0).detach();

    assertThat(cancelled.isComplete()).isTrue();
  }

  @Test
  void soDoesTheThreadOfAHostDevice() {
    start(DeviceKind.INLINE);
    Event cancelled = cancelWhileTheTokenIsTaken();
    dispatcher.token.release();

    ((Duty) dispatcher).detach(SystemParker.INSTANCE);

    assertThat(cancelled.isComplete()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"INLINE", "CALLER_DISPATCHED"})
  void afterThatNobodyCallsTheDevice(DeviceKind kind) {
    start(kind);
    queue.enqueue(() -> {});

    ((Duty) dispatcher).detach(SystemParker.INSTANCE);
    stepped.dispatch(0);

    assertThat(stepped.hardware(0).batches).isEmpty();
  }

  @Test
  void anEndingWorkerWaitsForTheTokenSinceItsHolderMayBeCallingTheDevice()
      throws InterruptedException {
    start(DeviceKind.CALLER_DISPATCHED);
    dispatcher.token.takeOrMark();
    Thread ending = new Thread(stepped.engine.workerFor(0)::detach);
    ending.start();

    Rig.until(() -> LockSupport.getBlocker(ending) != null);
    assertThat(ending.isAlive()).isTrue();

    dispatcher.release(false);
    ending.join();
  }

  @ParameterizedTest
  @EnumSource
  void aPassingThreadLeavesAThirdRoundToAWorkerThatCannotBeBlocked(DeviceKind kind) {
    start(kind);

    List<Event> events = cancelAChainOfFour();

    assertThat(events).filteredOn(Event::isComplete).hasSize(kind == DeviceKind.BLOCKING ? 4 : 2);
    stepped.dispatch();
    assertThat(events).allMatch(Event::isComplete);
  }

  @ParameterizedTest
  @EnumSource
  void itDoesEveryRoundItselfOnceTheWorkersAreEnding(DeviceKind kind) {
    start(kind);
    stepped.engine.stopThreads();

    assertThat(cancelAChainOfFour()).allMatch(Event::isComplete);
  }

  @Test
  void aSliceThatEndsWhileTheTokenIsTakenIsSettledByTheHolder() {
    start(DeviceKind.INLINE);
    queue.enqueue(() -> {});
    Event event = queue.record();
    stepped.dispatch(0);
    dispatcher.token.takeOrMark();

    stepped.hardware(0).runNext();
    assertThat(stepped.runner(0).step()).isFalse();
    assertThat(event.isComplete()).isFalse();

    dispatcher.release(false);
    assertThat(event.isComplete()).isTrue();
  }

  @Test
  void aWorkerThatFindsTheTokenTakenSleepsUntilTheHolderWakesIt() {
    start(DeviceKind.TIMED);
    Worker worker = stepped.engine.workerFor(0);
    dispatcher.token.takeOrMark();

    assertThat(worker.step()).isEqualTo(Dispatcher.NEVER);
    assertThat(worker.isWoken()).isFalse();

    dispatcher.release(false);
    assertThat(worker.isWoken()).isTrue();
  }

  @Test
  void aResetThatComesBeforeTheHolderHasDroppedACancelledWaitStillStartsAfresh() {
    start(DeviceKind.INLINE);
    SoftwareQueue<Runnable> source = stepped.executor.newQueue("source");
    source.enqueue(() -> {});
    queue.waitFor(source.record());
    Event behindTheWait = cancelWhileTheTokenIsTaken();
    queue.reset();

    dispatcher.release(false);

    assertThat(queue.record().settled().isComplete()).isTrue();
    assertThat(behindTheWait.settled().isComplete()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void workWhoseSettlingRanOutOfHeapStillSettles(DeviceKind kind) {
    start(kind);
    queue.enqueue(() -> {});
    QueuePoint end = ExecutorInternals.stateOf(queue).tailPoint();
    AtomicInteger failuresLeft = new AtomicInteger(2); // The second try is on the reserve.
    end.whenSettling(
        () -> {
          if (failuresLeft.getAndDecrement() > 0) {
            throw new OutOfMemoryError("as a test");
          }
        });

    stepped.runDry();

    assertThat(stepped.executor.lossCause()).isPresent();
    assertThat(end.isSettled()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeviceThatRunsInlineAndReturnsBeforeItsSliceIsCompleteIsLost(boolean isMoving) {
    start(DeviceKind.INLINE);
    QueueBuilder<Runnable> options = stepped.executor.queue("unfinished");
    (isMoving ? options.anyHardwareQueue() : options).open().enqueue(() -> {});

    stepped.runner(0).serveOnce();

    assertThat(stepped.executor.lossCause().orElseThrow()).hasMessageContaining("RUNS_INLINE");
  }

  @Test
  void thatIsCheckedForAPinnedQueueAlsoAfterTheTurnOfAMovingOne() {
    start(DeviceKind.INLINE);
    stepped.executor.queue("moving").anyHardwareQueue().open().enqueue(() -> {});
    stepped.hardware(0).onAccepted =
        slice -> {
          slice.runAll(Runnable::run);
          slice.completed();
        };
    stepped.runner(0).serveOnce();
    stepped.runner(0).serveOnce();
    assertThat(stepped.executor.lossCause()).isEmpty();
    stepped.hardware(0).onAccepted = slice -> {};

    queue.enqueue(() -> {});
    stepped.runner(0).serveOnce();

    assertThat(stepped.executor.lossCause()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatAClosedDeviceHadTakenOfASliceIsInDoubt(boolean isMoving) {
    start(DeviceKind.INLINE);
    queue = isMoving ? stepped.executor.queue("moving").anyHardwareQueue().open() : queue;
    queue.enqueue(() -> {});
    stepped.runDry();
    queue.enqueueAll(List.of(() -> {}, () -> {}, () -> {}));
    stepped.dispatch(0);
    assertThat(queue.stats().inFlight()).isEqualTo(3);
    Batch<Runnable> slice = stepped.hardware(0).batches.element();
    assertThat(slice.next()).isNotNull();

    dispatcher.onDeviceClosed();
    queue.cancel();

    assertThat(queue.stats().inDoubt()).isOne();
    assertThat(queue.stats().skipped()).isEqualTo(2);
    assertThatNullPointerException().as("it has let go of its queue").isThrownBy(slice::origin);
  }

  @ParameterizedTest
  @EnumSource
  void aTidyThatLeavesNoWorkWakesNobody(DeviceKind kind) {
    start(kind);
    stepped.runDry();

    queue.cancel();

    assertThat(takeWakeUp()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void butOneWhoseTokenWasMarkedDoesSinceThatThreadMayHaveComeToDispatch(DeviceKind kind) {
    start(kind);
    Timeline never = Timeline.create("never");
    queue.waitFor(never.at(1));
    stepped.runDry();
    ExecutorInternals.stateOf(queue).tailPoint().whenSettled(dispatcher.token::takeOrMark);

    queue.cancel();

    assertThat(takeWakeUp()).isTrue();
  }

  @Test
  void theProgressOfASliceIsSettledByWhoeverHoldsTheToken() {
    start(DeviceKind.INLINE);
    QueueState<Runnable> state = ExecutorInternals.stateOf(queue);
    List<Long> settled = new ArrayList<>();
    Runnable unused = CoreInternals.submitWithNoThread(state, dispatcher.token::takeOrMark);
    queue.enqueue(
        () -> {
          settled.add(state.progress.settled.get());
          dispatcher.release(false);
          settled.add(state.progress.settled.get());
        });

    stepped.runDry();

    assertThat(settled).containsExactly(0L, 1L);
  }

  @Test
  void anErrorAsThatProgressSettlesLosesTheDevice() {
    start(DeviceKind.INLINE);
    Runnable unused = CoreInternals.submitWithNoThread(ExecutorInternals.stateOf(queue), () -> {});
    failAsTheTailSettles();
    queue.enqueue(() -> {});

    stepped.runDry();

    assertLostWithTheTokenFree();
  }

  @Test
  void childrenHaveRoomAmongTheArrivalsBesideTheirParents() {
    start(DeviceKind.INLINE);
    Journal journal = new Journal();
    List<Producer<Runnable>> all = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      QueueState<Runnable> parent = ExecutorInternals.stateOf(stepped.executor.newQueue("parent"));
      all.add(Producer.of(parent.control()));
      all.add(Producer.of(stepped.engine.tryOpenChild(parent, "child", 0).control));
    }

    all.forEach(producer -> producer.enqueue(journal.step("ran")));
    stepped.runDry();

    assertThat(journal.ran).hasSize(20);
  }

  private void start(DeviceKind kind) {
    stepped = SteppedExecutor.ofTasks(kind, 1, SystemParker.INSTANCE);
    dispatcher = stepped.engine.dispatcher(0);
    queue = stepped.executor.newQueue("q");
  }

  /** Each queue's cancel cancels the next one, which marks the token again. */
  private List<Event> cancelAChainOfFour() {
    List<Event> events = new ArrayList<>();
    Runnable cancelNext = () -> {};
    for (int i = 0; i < 4; i++) {
      SoftwareQueue<Runnable> link = stepped.executor.newQueue("link");
      link.enqueue(() -> {});
      events.add(link.record());
      ExecutorInternals.stateOf(link).tailPoint().whenSettled(cancelNext);
      cancelNext = () -> runOnAnotherThread(link::cancel);
    }

    cancelNext.run();
    return events;
  }

  private Event cancelWhileTheTokenIsTaken() {
    queue.enqueue(() -> {});
    Event event = queue.record();
    dispatcher.token.takeOrMark();
    queue.cancel();
    assertThat(event.isComplete()).isFalse();
    return event;
  }

  private boolean takeWakeUp() {
    return dispatcher instanceof HostRunner<Runnable> runner
        ? runner.takeWakeUp()
        : stepped.engine.workerFor(0).isWoken();
  }

  private void failAsTheTailSettles() {
    ExecutorInternals.stateOf(queue)
        .tailPoint()
        .whenSettled(
            () -> {
              throw bug;
            });
  }

  private void assertLostWithTheTokenFree() {
    assertThat(stepped.executor.lossCause()).containsSame(bug);
    assertThat(dispatcher.token.takeOrMark()).isTrue();
  }

  private static void runOnAnotherThread(Runnable task) {
    CompletableFuture.runAsync(task, each -> new Thread(each).start()).join();
  }
}
