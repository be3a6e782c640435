package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.QuietLog;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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

  /** Each queue's cancel cancels the next one, which marks the token again. */
  @ParameterizedTest
  @EnumSource
  void aPassingThreadLeavesAThirdRoundToAWorkerThatCannotBeBlocked(DeviceKind kind) {
    start(kind);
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

    assertThat(events).filteredOn(Event::isComplete).hasSize(kind == DeviceKind.BLOCKING ? 4 : 2);
    stepped.dispatch();
    assertThat(events).allMatch(Event::isComplete);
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

  private void start(DeviceKind kind) {
    stepped = SteppedExecutor.ofTasks(kind, 1, SystemParker.INSTANCE);
    dispatcher = stepped.engine.dispatcher(0);
    queue = stepped.executor.newQueue("q");
  }

  private Event cancelWhileTheTokenIsTaken() {
    queue.enqueue(() -> {});
    Event event = queue.record();
    dispatcher.token.takeOrMark();
    queue.cancel();
    assertThat(event.isComplete()).isFalse();
    return event;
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
