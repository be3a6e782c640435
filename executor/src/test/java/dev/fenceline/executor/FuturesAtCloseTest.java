package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.queues.Uninterruptibly;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An executor's close waits for its futures and their continuations. */
class FuturesAtCloseTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);

  @ParameterizedTest
  @ValueSource(
      strings = {"queue", "settled", "timeline", "all of", "stage", "dropped source", "aborted"})
  void closeWaitsForAContinuation(String kind) throws Exception {
    SoftwareQueue<Runnable> foreign = rig.start(1).newQueue("foreign");
    Timeline timeline = Timeline.create("t");
    Gate foreignGate = rig.hold(foreign);
    Gate gate = rig.hold(queue);
    queue.signal(timeline, 1);
    Event event =
        switch (kind) {
          case "settled" -> queue.record().settled();
          case "timeline" -> timeline.at(1);
          case "all of" -> Event.allOf(foreign.record(), queue.record());
          case "stage" -> Event.from(queue.record().toCompletableFuture());
          case "dropped source" -> cancelledWaitFor(queue.record()).settled();
          default -> queue.record();
        };
    Gate continuation = rig.gate();
    Future<?> unused =
        event.toCompletableFuture().whenComplete((none, thrown) -> reply(continuation));
    foreignGate.open();
    foreign.synchronize();
    if (kind.equals("aborted")) {
      executor.abort();
    }
    gate.open();

    Call closer = Call.start("closer", executor::close);
    continuation.awaitEntered();
    Rig.until(() -> closer.isDone() || closer.isIn("awaitFinish"));
    assertThat(closer.isDone()).isFalse();
    continuation.open();

    closer.join();
    assertThat(rig.ran).containsExactly("reply");
  }

  @Test
  void noReplyIsLeftWhenCloseReturns() throws Exception {
    Gate gate = rig.hold(queue);
    for (int i = 0; i < 2000; i++) {
      queue.enqueue(Rig.NO_OP);
      Future<?> unused = queue.record().toCompletableFuture().thenRun(rig.step("reply"));
    }
    gate.open();

    executor.close();

    assertThat(rig.ran).hasSize(2000);
  }

  @Test
  void theWorkersThatLogFailuresRunOnWhileItWaits() throws Exception {
    Gate gate = rig.hold(queue);
    Gate continuation = rig.gate();
    Future<?> unused = queue.record().toCompletableFuture().thenRun(continuation);
    gate.open();

    Call closer = Call.start("closer", executor::close);
    Rig.until(() -> closer.isIn("awaitFinish"));

    assertThat(rig.threads).allMatch(Thread::isAlive);
    continuation.open();
    closer.join();
  }

  @Test
  void aTimedCloseBoundsTheWait() throws Exception {
    Gate gate = rig.hold(queue);
    Gate continuation = rig.gate();
    Future<?> unused = queue.record().toCompletableFuture().thenRun(() -> reply(continuation));
    gate.open();
    continuation.awaitEntered();

    assertThat(executor.close(Duration.ofMillis(20))).isFalse();

    continuation.open();
    assertThat(executor.close(Duration.ofDays(1))).isTrue();
    assertThat(rig.ran).containsExactly("reply");
  }

  @Test
  void aContinuationMayCloseItsOwnExecutor() throws Exception {
    Gate gate = rig.hold(queue);
    CompletableFuture<Void> closed = queue.record().toCompletableFuture().thenRun(executor::close);
    queue.enqueue(Rig.NO_OP);
    CompletableFuture<Void> later = queue.record().toCompletableFuture().thenRun(closed::join);

    gate.open();

    later.join();
    assertThat(executor.isHealthy()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void continuationsMayCloseEachOthersExecutors(int count) throws Exception {
    List<WorkExecutor<Runnable>> cycle = Stream.generate(() -> rig.start(1)).limit(count).toList();
    CountDownLatch all = new CountDownLatch(count);
    List<CompletableFuture<Void>> closes = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      WorkExecutor<Runnable> next = cycle.get((i + 1) % count);
      closes.add(
          continuationOf(
              cycle.get(i),
              () -> {
                all.countDown();
                Uninterruptibly.await(all::await);
                next.close();
              }));
    }

    closes.forEach(CompletableFuture::join);
    assertThat(cycle).noneMatch(WorkExecutor::isHealthy);
  }

  @Test
  void aContinuationWaitsForOneThatHasClosedAnUnrelatedExecutor() throws Exception {
    WorkExecutor<Runnable> unrelated = rig.start(1);
    Gate afterItsClose = rig.gate();
    CompletableFuture<Void> unused =
        continuationOf(
            executor,
            () -> {
              unrelated.close();
              afterItsClose.run();
            });
    afterItsClose.awaitEntered();

    continuationOf(rig.start(1), () -> assertThat(executor.close(Duration.ZERO)).isFalse()).join();
  }

  @Test
  void aCloseDoesNotWaitForTheContinuationThatHasCausedIt() throws Exception {
    CompletableFuture<Void> foreign = Timeline.create("never").at(1).toCompletableFuture();
    CompletableFuture<Void> closed =
        foreign.exceptionally(
            cancelled -> {
              assertThatIllegalStateException().isThrownBy(() -> executor.drain(Duration.ZERO));
              executor.close();
              return null;
            });

    continuationOf(executor, () -> foreign.cancel(false)).join();

    assertThat(closed).isCompleted();
    assertThat(executor.isHealthy()).isFalse();
  }

  @Test
  void aFutureThatWaitsForOtherWorkDoesNotHoldTheCloseAndStillCompletes() throws Exception {
    SoftwareQueue<Runnable> foreign = rig.start(1).newQueue("foreign");
    Gate writing = rig.hold(foreign);
    queue.waitFor(foreign.record());
    CompletableFuture<Void> settled = queue.record().settled().toCompletableFuture();
    queue.cancel();

    executor.close();

    assertThat(settled).isNotDone();
    writing.open();
    settled.join();
  }

  private Event cancelledWaitFor(Event source) {
    SoftwareQueue<Runnable> waiter = rig.start(1).newQueue("waiter");
    waiter.waitFor(source);
    waiter.cancel();
    Event cancelled = waiter.record();
    // Another thread may be the one to drop the wait. Only then does the event lead to the source.
    Rig.until(cancelled::isComplete);
    return cancelled;
  }

  private void reply(Gate gate) {
    gate.run();
    rig.ran.add("reply");
  }

  /** Runs the action on one of that executor's helpers. */
  private CompletableFuture<Void> continuationOf(WorkExecutor<Runnable> owner, Runnable action)
      throws Exception {
    SoftwareQueue<Runnable> source = owner.newQueue("source");
    Gate gate = rig.hold(source);
    CompletableFuture<Void> future = source.record().toCompletableFuture().thenRun(action);
    gate.open();
    return future;
  }
}
