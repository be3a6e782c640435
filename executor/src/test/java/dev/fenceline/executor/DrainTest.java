package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.executor.scope.Scope;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An executor that lets its pipeline run dry. */
@Tag(Rig.HOST_ONLY)
class DrainTest {
  private static final Duration AMPLE = Duration.ofHours(1);

  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final AtomicInteger arrived = new AtomicInteger();

  @Test
  void itemsPassThroughCommandsCallbacksContinuationsAndNewQueues() throws Exception {
    SoftwareQueue<Runnable> first = executor.newQueue("first", 0);
    SoftwareQueue<Runnable> second = executor.queue("second").hardwareQueue(1).shared().open();
    SoftwareQueue<Runnable> third = executor.queue("third").shared().open();
    Runnable toANewQueue = () -> executor.newQueue("last").enqueue(arrived::incrementAndGet);
    Runnable toThird =
        () -> {
          CompletableFuture<?> unused = third.submit(Rig.NO_OP).thenRun(toANewQueue);
        };
    Gate gate = rig.hold(first);
    first.enqueueAll(Collections.nCopies(100, () -> second.callback(toThird)));

    Call drain = startDraining();
    gate.open();
    drain.join();

    assertThat(arrived).hasValue(100);
    assertThat(rig.threads).noneMatch(Thread::isAlive);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void workFromOutsideIsRefused(boolean shared) throws Exception {
    QueueBuilder<Runnable> builder = executor.queue("q");
    SoftwareQueue<Runnable> queue = (shared ? builder.shared() : builder).open();
    SoftwareQueue<Runnable> fedByOthers = executor.queue("fed").shared().open();
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.NO_OP);
    Call drain = startDraining();

    assertThatIllegalStateException()
        .isThrownBy(() -> queue.enqueue(Rig.NO_OP))
        .withMessageContaining("draining");
    assertThatIllegalStateException().isThrownBy(() -> queue.enqueueAll(List.of(Rig.NO_OP)));
    assertThatIllegalStateException().isThrownBy(() -> queue.callback(Rig.NO_OP));
    assertThatIllegalStateException().isThrownBy(() -> executor.newQueue("new"));
    assertThatIllegalStateException().isThrownBy(queue::asSubscriber);
    CompletableFuture<Void> ofAnother =
        rig.start(1).newQueue("foreign").submit(() -> fedByOthers.enqueue(Rig.NO_OP));
    assertThatThrownBy(ofAnother::join).hasCauseInstanceOf(IllegalStateException.class);
    gate.open();
    drain.join();
  }

  @Test
  void aCommandThatFindsTheNextStageFullMayWaitForRoom() throws Exception {
    SoftwareQueue<Runnable> first = executor.newQueue("first", 0);
    SoftwareQueue<Runnable> narrow =
        executor.queue("narrow").hardwareQueue(1).capacity(1).shared().open();
    Gate gate = rig.hold(first);
    first.enqueueAll(Collections.nCopies(50, () -> feed(narrow)));

    Call drain = startDraining();
    gate.open();
    drain.join();

    assertThat(arrived).hasValue(50);
  }

  @Test
  void anOutsideProducerThatWaitsForRoomStaysOutside() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").capacity(1).shared().open();
    Gate gate = rig.hold(queue);
    CompletableFuture<Void> fed = queue.whenRoom(1).thenRun(() -> queue.enqueue(Rig.NO_OP));

    Call drain = startDraining();
    gate.open();
    drain.join();

    assertThatThrownBy(fed::join).hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void workThatNeverEndsIsAbortedAtTheTimeout() {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    queue.enqueue(
        new Runnable() {
          @Override
          public void run() {
            Throwable unusedAtTheAbort = catchThrowable(() -> queue.enqueue(this));
          }
        });

    assertThat(executor.drain(Duration.ofMillis(20))).isFalse();
    assertThatIllegalStateException().isThrownBy(() -> executor.newQueue("new"));
  }

  @Test
  void anAbortMakesItReturnFalse() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.NO_OP);
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isFalse());
    Rig.until(() -> drain.isIn("await"));

    assertThat(executor.abort()).hasSize(1);
    gate.open();
    drain.join();
  }

  @Test
  void itIsRefusedInACommandAndThrowsWhatNobodyHasCollected() {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    queue.enqueue(() -> executor.drain(AMPLE));
    Rig.until(() -> queue.stats().finished() == 1);
    assertThat(executor.isHealthy()).isTrue();

    assertThat(Rig.failureOf(() -> executor.drain(AMPLE)))
        .hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void itIsRefusedInAContinuationWhoseSiblingsItWouldHaveToWaitFor() {
    Timeline start = Timeline.create("start");
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    queue.waitFor(start.at(1));
    CompletableFuture<Boolean> drained =
        queue.submit(Rig.NO_OP).thenApply(nothing -> executor.drain(AMPLE));
    start.signal(1);

    assertThatThrownBy(drained::join).hasCauseInstanceOf(IllegalStateException.class);
    assertThat(executor.isHealthy()).isTrue();
  }

  private void feed(SoftwareQueue<Runnable> queue) {
    if (!queue.tryEnqueue(arrived::incrementAndGet)) {
      CompletableFuture<?> unused = queue.whenRoom(1).thenRun(() -> feed(queue));
    }
  }

  private Call startDraining() {
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isTrue());
    Rig.until(() -> drain.isIn("await"));
    assertThat(executor.isHealthy()).isFalse();
    return drain;
  }

  @ParameterizedTest
  @ValueSource(strings = {"timeout", "timeout of a derived future", "cancel in a command"})
  @Tag(Rig.HOST_ONLY)
  void theFallbackOfACommandsFutureIsAcceptedAndAwaited(String how) throws Exception {
    WorkExecutor<Runnable> own = rig.start(2);
    SoftwareQueue<Runnable> slow = own.newQueue("slow", 0);
    SoftwareQueue<Runnable> next = own.queue("next").hardwareQueue(1).shared().open();
    Gate gate = rig.hold(slow);
    CompletableFuture<Void> submitted = slow.submit(Rig.NO_OP);
    CompletableFuture<Void> watched =
        how.contains("derived") ? submitted.thenRun(Rig.NO_OP) : submitted;
    Gate fallback = rig.gate();
    CompletableFuture<?> unused =
        watched.whenComplete(
            (value, failure) -> {
              fallback.run();
              next.enqueue(rig.step("fallback"));
            });
    if (how.contains("timeout")) {
      unused = watched.orTimeout(1, TimeUnit.MILLISECONDS);
    } else {
      next.enqueue(() -> watched.cancel(false));
    }
    fallback.awaitEntered();
    gate.open();
    Call drain = Call.looking(() -> assertThat(own.drain(Duration.ofHours(1))).isTrue());

    fallback.open();
    drain.join();

    assertThat(rig.ran).containsExactly("fallback");
  }

  @Test
  void aScopeThatACommandFinishesAfterItsWorkIsAwaitedAndMayAddMore() throws Exception {
    SoftwareQueue<Runnable> first = executor.newQueue("first", 0);
    SoftwareQueue<Runnable> next = executor.queue("next").hardwareQueue(1).shared().open();
    Gate gate = rig.hold(first);
    Gate result = rig.gate();
    first.enqueue(
        () -> {
          CompletableFuture<?> unused =
              Scope.open(executor, "request")
                  .finish(Executors.callable(result))
                  .thenRun(() -> next.enqueue(rig.step("reply")));
        });
    Call drain = startDraining();

    gate.open();
    result.awaitEntered();
    Rig.until(() -> drain.isIn("awaitFinish"));
    result.open();
    drain.join();

    assertThat(rig.ran).containsExactly("reply");
  }
}
