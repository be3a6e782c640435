package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Uninterruptibly;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A close waits while anything can progress, and no longer. */
class StrandedCloseTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor =
      rig.build(rig.builder(rig.newDevice(2)).closeGracePeriod(Duration.ZERO));
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
  private final SoftwareQueue<Runnable> other = executor.newQueue("other", 1);
  private final Timeline timeline = Timeline.create("t");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closeFailsItsOwnWaitsOnATimelineThatNobodySignals(boolean wholeExecutor) throws Exception {
    queue.enqueue(rig.step("before"));
    queue.waitFor(timeline.at(1));
    queue.enqueue(rig.step("stranded"));
    Event end = queue.record();
    Call waiter = Call.blocked(end::synchronize);

    assertThat(Rig.failureOf(wholeExecutor ? executor::close : queue::close))
        .hasMessageContainingAll("'q'", "position 1")
        .cause()
        .hasMessageContainingAll("timeline 't'", "synchronize first");

    assertThat(waiter.thrown()).hasCauseInstanceOf(CancellationException.class);
    assertThat(end.settled().isComplete()).isTrue();
    assertThat(rig.ran).containsExactly("before");
    assertThat(queue.stats().skipped()).isOne();
    timeline.signal(1); // It may have users elsewhere, and so has not failed.
    executor.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closeWaitsForACommandThatMayYetSignal(boolean wholeExecutor) throws Exception {
    Gate gate = rig.hold(other);
    other.enqueue(() -> timeline.signal(1));
    queue.waitFor(timeline.at(1));
    queue.enqueue(rig.step("ran"));

    Call closer = Call.looking(wholeExecutor ? executor::close : queue::close);
    gate.open();

    closer.join();
    assertThat(rig.ran).containsExactly("ran");
  }

  @Test
  void closeWaitsForASignalThatAnotherExecutorHasOnItsWay() throws Exception {
    SoftwareQueue<Runnable> foreign = rig.start(1).newQueue("foreign");
    Gate gate = rig.hold(foreign);
    foreign.signal(timeline, 2);
    queue.waitFor(timeline.at(1));
    queue.enqueue(rig.step("ran"));

    Call closer = Call.looking(executor::close);
    gate.open();

    closer.join();
    assertThat(rig.ran).containsExactly("ran");
  }

  @Test
  void closeWaitsForAStage() throws Exception {
    CompletableFuture<String> download = new CompletableFuture<>();
    queue.waitFor(Event.from(download));
    queue.enqueue(rig.step("ran"));

    Call closer = Call.looking(executor::close);
    download.complete("done");

    closer.join();
    assertThat(rig.ran).containsExactly("ran");
  }

  @Test
  void closeBreaksACycle() {
    Timeline back = Timeline.create("back");
    queue.waitFor(timeline.at(1));
    queue.signal(back, 1);
    other.waitFor(back.at(1));
    other.signal(timeline, 1);

    assertThat(Rig.failureOf(executor::close)).hasCauseInstanceOf(CancellationException.class);

    assertThat(Event.allOf(timeline.at(1), back.at(1)).isComplete()).isTrue();
  }

  @Test
  void aWaitForAnotherExecutorThatIsStrandedFailsButSettlesOnlyWithItsSource() throws Exception {
    SoftwareQueue<Runnable> foreign = rig.start(1).newQueue("foreign");
    foreign.waitFor(timeline.at(1));
    foreign.enqueue(rig.step("foreign"));
    queue.waitFor(foreign.record());
    queue.enqueue(rig.step("stranded"));
    Event settled = queue.record().settled();

    Rig.failureOf(executor::close);

    assertThat(settled.isComplete()).isFalse();
    timeline.signal(1);
    settled.synchronize();
    assertThat(rig.ran).containsExactly("foreign");
  }

  @Test
  void aTimedCloseReturnsPastAStuckCommandAndFreesNothingThatItUses() throws Exception {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1);
    CountDownLatch ended = new CountDownLatch(1);
    device.onClose = () -> Uninterruptibly.await(ended::await);
    WorkExecutor<String> manual = rig.build(rig.builder(device));
    SoftwareQueue<String> stuck = manual.queue("stuck").maxInFlight(1).open();
    stuck.enqueueAll(List.of("running", "never"));
    Rig.until(() -> !device.queues.get(0).batches.isEmpty());
    device.queues.get(0).begin();
    Event end = stuck.record();

    assertThat(manual.close(Duration.ofMillis(5))).isFalse();

    assertThat(Rig.failureOf(end::synchronize)).cause().hasMessageContaining("ran out of time");
    assertThat(end.settled().isComplete()).isFalse();
    assertThat(device.closes).isZero();
    assertThat(manual.abort()).containsExactly("never");
    assertThat(manual.abort()).isEmpty();
    ended.countDown();
    end.settled().synchronize();
    assertThat(device.closes).isOne();
  }

  @Test
  void aTimedCloseThatDrainsInTimeAbortsNothing() {
    queue.enqueue(rig.step("ran"));

    assertThat(executor.close(Duration.ofMinutes(1))).isTrue();

    assertThat(rig.ran).containsExactly("ran");
    assertThat(rig.threads).noneMatch(Thread::isAlive);
  }

  @Test
  void aWaitOnATimelineAndAStrandedQueueIsGivenUpToo() {
    other.waitFor(timeline.at(1));
    queue.waitFor(Event.allOf(other.record(), Timeline.create("second").at(1)));

    assertThat(Rig.failureOf(queue::close)).hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void anotherQueuesStageDoesNotHoldAClose() {
    other.waitFor(Event.from(new CompletableFuture<>()));
    queue.waitFor(timeline.at(1));

    assertThat(Rig.failureOf(queue::close)).hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void callbacksThatEachCloseAStrandedQueueDoNotWaitForEachOther() throws Exception {
    CountDownLatch both = new CountDownLatch(2);
    for (SoftwareQueue<Runnable> host : List.of(queue, other)) {
      host.callback(
          () -> {
            SoftwareQueue<Runnable> inner = executor.newQueue("inner");
            inner.waitFor(timeline.at(1));
            both.countDown();
            Uninterruptibly.await(both::await);
            rig.ran.add(Rig.failureOf(inner::close).queueName());
          });
    }

    Event.allOf(queue.record(), other.record()).synchronize();

    assertThat(rig.ran).containsExactly("inner", "inner");
  }

  @Test
  void aTimedCloseGivesTheHostItsTimeToSignal() throws Exception {
    queue.waitFor(timeline.at(1));
    queue.enqueue(rig.step("ran"));
    Call closer =
        Call.start("closer", () -> assertThat(executor.close(Duration.ofDays(1))).isTrue());
    Rig.until(() -> LockSupport.getBlocker(closer.thread) != null);

    timeline.signal(1);

    closer.join();
    assertThat(rig.ran).containsExactly("ran");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.LENGTHY)
  void byDefaultItGivesUpOnlyOnceNothingHasMovedForFiveSeconds(boolean wholeExecutor)
      throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> waiting = stepped.executor.newQueue("waiting");
    waiting.waitFor(timeline.at(2));
    Event first = waiting.record();
    waiting.waitFor(timeline.at(3));
    Call closer = Call.looking(wholeExecutor ? stepped.executor::close : waiting::close);

    for (int value = 1; value <= 2; value++) {
      stepped.advance(4_999_000_000L);
      closer.awaitMoreLooks();
      timeline.signal(value);
      closer.awaitMoreLooks();
    }
    first.synchronize();
    stepped.advance(5_000_000_000L);

    assertThat(closer.thrown()).cause().hasMessageContainingAll("PT5S", "closeGracePeriod");
  }

  @Test
  void aNegativeGracePeriodIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> rig.builder(rig.newDevice(1)).closeGracePeriod(Duration.ofSeconds(-1)))
        .withMessageContainingAll("PT-1S", "zero or more");
  }

  @Test
  void anotherQueuesCallbackDoesNotHoldAQueuesClose() throws Exception {
    Gate callback = rig.gate();
    other.callback(callback);
    callback.awaitEntered();
    queue.waitFor(timeline.at(1));

    assertThat(Rig.failureOf(queue::close)).hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void anExecutorsCloseWaitsForACallbackThatMayYetSignal() throws Exception {
    Gate callback = rig.gate();
    other.callback(callback);
    other.callback(() -> timeline.signal(1));
    queue.waitFor(timeline.at(1));
    queue.enqueue(rig.step("ran"));

    Call closer = Call.looking(executor::close);
    callback.open();

    closer.join();
    assertThat(rig.ran).containsExactly("ran");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWaitOnTheFutureOfAStrandedQueueDoesNotHoldTheClose(boolean inACallback) {
    queue.waitFor(timeline.at(1));
    CompletableFuture<Void> future = queue.record().toCompletableFuture().thenRun(Rig.NO_OP);
    if (inACallback) {
      other.callback(future::join);
    } else {
      other.waitFor(Event.from(future));
    }

    assertThat(Rig.failureOf(executor::close)).hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void aStageThatFollowsATimelineIsStillWaitedFor() throws Exception {
    CompletableFuture<Void> withATimeout = timeline.at(1).toCompletableFuture();
    other.waitFor(Event.from(withATimeout));
    queue.waitFor(other.record());
    queue.enqueue(rig.step("ran"));

    Call closer = Call.looking(executor::close);
    closer.awaitMoreLooks();
    withATimeout.complete(null);

    closer.join();
    assertThat(rig.ran).containsExactly("ran");
  }
}
