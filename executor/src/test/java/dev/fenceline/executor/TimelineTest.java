package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineTest {
  @RegisterExtension final Rig rig = new Rig();
  private final RuntimeException boom = new RuntimeException("boom");
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
  private final Timeline timeline = Timeline.create("frames");

  @Test
  void aSignalCompletesTheValuesThatItReachesAndNoOthers() throws Exception {
    Call early = Call.blocked(timeline.at(2)::synchronize);
    Call late = Call.blocked(timeline.at(4)::synchronize);
    assertThat(timeline.at(0).isComplete()).isTrue();

    timeline.signal(3);

    early.join();
    assertThat(timeline.value()).isEqualTo(3);
    assertThat(timeline.at(4).synchronize(Duration.ofMillis(1))).isFalse();
    assertThat(timeline.line().waiterCount()).isOne();
    timeline.signal(Long.MAX_VALUE);
    late.join();
    timeline.at(Long.MAX_VALUE).synchronize();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWaitBeforeItsSignalHoldsNoHardwareQueue(boolean exclusive) throws Exception {
    QueueBuilder<Runnable> builder = executor.queue("waiter").hardwareQueue(exclusive ? 1 : 0);
    SoftwareQueue<Runnable> waiter = (exclusive ? builder.exclusive() : builder).open();
    waiter.waitFor(timeline.at(1));
    waiter.enqueue(rig.step("waiter"));
    Event done = waiter.fence();

    queue.enqueue(rig.step("neighbour"));
    queue.synchronize();
    assertThat(done.isComplete()).isFalse();
    queue.signal(timeline, 1);

    done.synchronize();
    assertThat(rig.ran).containsExactly("neighbour", "waiter");
  }

  @Test
  void aQueueSignalsAfterItsEarlierWorkAndBeforeItsLater() throws Exception {
    List<Long> seen = new CopyOnWriteArrayList<>();
    Gate gate = rig.hold(queue);
    for (long value = 1; value <= 3; value++) {
      queue.enqueue(() -> seen.add(timeline.value()));
      queue.signal(timeline, value);
    }
    Event covering = queue.record();
    assertThat(timeline.value()).isZero();
    gate.open();

    covering.synchronize();

    assertThat(timeline.value()).isEqualTo(3);
    assertThat(seen).containsExactly(0L, 1L, 2L);
    assertThat(timeline.line().promises()).isEmpty();
  }

  @Test
  void aSignalNeedsNoTurnOnItsHardwareQueue() throws Exception {
    rig.hold(executor.newQueue("blocker", 0));
    queue.waitFor(timeline.at(1));
    queue.signal(timeline, 2);

    timeline.signal(1);

    timeline.at(2).synchronize();
    assertThat(timeline.value()).isEqualTo(2);
  }

  @Test
  void goingBackwardsIsRefusedAndChangesNothing() throws Exception {
    timeline.signal(5);
    timeline.signal(5);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> timeline.signal(4))
        .withMessageContainingAll("'frames'", "at 5", "back to 4");
    assertThatIllegalArgumentException().isThrownBy(() -> queue.signal(timeline, 4));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> timeline.at(-1))
        .withMessageContaining("-1");
    assertThat(timeline.value()).isEqualTo(5);
    queue.synchronize();
  }

  @Test
  void aSignalThatHasBeenOvertakenFailsItsQueueAndNotTheTimeline() throws Exception {
    Gate gate = rig.hold(queue);
    queue.signal(timeline, 1);
    timeline.signal(2);
    gate.open();

    assertThat(Rig.failureOf(queue::synchronize))
        .hasMessageContaining("position 1")
        .hasCauseInstanceOf(IllegalArgumentException.class);
    timeline.signal(3);
    timeline.at(3).synchronize();
  }

  @Test
  void aFailureReachesAllThatWaitForLaterValues() throws Exception {
    timeline.signal(1);
    queue.waitFor(timeline.at(2));
    queue.enqueue(rig.step("skipped"));
    Call thread = Call.blocked(timeline.at(9)::synchronize);
    CompletableFuture<Void> future = timeline.at(2).toCompletableFuture();

    timeline.fail(boom);
    timeline.fail(new RuntimeException("second"));

    assertThat(thread.thrown()).hasCause(boom).hasMessage("timeline 'frames' has failed");
    assertThatThrownBy(future::join).hasRootCause(boom);
    assertThat(Rig.failureOf(queue::synchronize)).hasCause(boom).hasMessageContaining("'q'");
    assertThat(rig.ran).isEmpty();
    timeline.at(1).synchronize();
    timeline.at(2).settled().synchronize();
    assertThat(timeline.value()).isOne();
    assertThatIllegalStateException()
        .isThrownBy(() -> timeline.signal(2))
        .havingRootCause()
        .isSameAs(boom);
  }

  @Test
  void aFailureThatSkippedCommandsIsThrownByCloseUnlessCollected() {
    queue.waitFor(timeline.at(1));
    queue.enqueue(Rig.NO_OP);
    timeline.fail(boom);

    assertThat(Rig.failureOf(executor::close)).hasCause(boom);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aSkippedSignalFailsItsTimelineWithTheOriginalFailure() throws Exception {
    Gate gate = rig.hold(queue);
    queue.signal(timeline, 1);
    queue.enqueue(Rig.throwing(boom));
    queue.signal(timeline, 2);
    gate.open();

    CommandFailedException failure = Rig.failureOf(timeline.at(2)::synchronize);

    assertThat(failure).hasCause(boom);
    assertThat(failure.queueName()).isEqualTo("q");
    assertThat(failure.position()).isEqualTo(2);
    timeline.at(1).synchronize();
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void aCancelledOrAbortedSignalFailsItsTimelineThoughEarlierWorkIsStuck(
      boolean abort, boolean shared) throws Exception {
    SoftwareQueue<Runnable> signaller =
        shared ? executor.queue("shared").hardwareQueue(0).shared().open() : queue;
    rig.hold(signaller);
    signaller.waitFor(Event.from(new CompletableFuture<>()));
    signaller.signal(timeline, 1);

    if (abort) {
      executor.abort();
    } else {
      signaller.cancel();
    }

    assertThat(Rig.failureOf(timeline.at(1)::synchronize))
        .hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void aSignalThatAFailedQueueRefusesFailsItsTimelineToo() {
    queue.cancel();

    Rig.failureOf(() -> queue.signal(timeline, 1));

    assertThat(Rig.failureOf(timeline.at(1)::synchronize))
        .hasRootCauseInstanceOf(CancellationException.class);
  }

  @ParameterizedTest
  @CsvSource({"false, signal", "true, signal", "false, submit", "true, submit"})
  @Tag(Rig.HOST_ONLY)
  void aRefusalTellsOfACancelThoughAnotherThreadHasResetTheQueue(boolean shared, String call)
      throws Exception {
    QueueBuilder<Runnable> builder = executor.queue("other");
    SoftwareQueue<Runnable> other = (shared ? builder.shared() : builder).open();
    other.waitFor(Timeline.create("never").at(1));
    other.enqueue(Rig.NO_OP);
    Call.start(
            "reset",
            () -> {
              other.cancel();
              other.reset();
              other.record().synchronize();
            })
        .join();

    if (call.equals("submit")) {
      assertThat(other.submit(Rig.NO_OP)).isCancelled();
    } else {
      Rig.failureOf(() -> other.signal(timeline, 1));
      assertThat(Rig.failureOf(timeline.at(1)::synchronize))
          .hasCauseInstanceOf(CancellationException.class);
    }
  }

  @Test
  void aSignalThatIsMisusedLeavesItsTimelineAlone() {
    queue.close();

    assertThatIllegalStateException().isThrownBy(() -> queue.signal(timeline, 1));

    assertThat(timeline.at(1).isComplete()).isFalse();
    assertThat(timeline.line().promises()).isEmpty();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aSkippedWaitOnATimelineHoldsNothing() throws Exception {
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.throwing(boom));
    queue.waitFor(timeline.at(1));
    gate.open();

    assertThat(Rig.failureOf(queue::synchronize)).hasCause(boom);
  }

  @Test
  void anAbortSettlesAQueueThatWaitsOnATimeline() throws Exception {
    queue.waitFor(timeline.at(1));
    queue.enqueue(Rig.NO_OP);
    Event end = queue.record();

    assertThat(executor.abort()).containsExactly(Rig.NO_OP);

    end.settled().synchronize();
    assertThat(timeline.at(1).isComplete()).isFalse();
    assertThat(timeline.line().waiterCount()).isZero();
  }

  @Test
  void aSignalThatComesJustAfterAnAbortFailsItsTimelineToo() {
    executor.abort();

    assertThatIllegalStateException().isThrownBy(() -> queue.signal(timeline, 1));

    Rig.failureOf(timeline.at(1)::synchronize);
  }

  @Test
  void aSharedQueuesSignalIsPromisedOnceAndSkippedOnesMerge() {
    SoftwareQueue<Runnable> shared =
        SteppedExecutor.ofHost(1).executor.queue("shared").shared().open();
    Timeline promised = Timeline.create("promised");
    shared.enqueue(Rig.NO_OP);

    shared.signal(promised, 1);
    shared.signal(promised, 2);
    assertThat(promised.line().promises()).hasSize(2);

    shared.cancel();
    assertThat(promised.line().promises()).hasSize(1);
  }
}
