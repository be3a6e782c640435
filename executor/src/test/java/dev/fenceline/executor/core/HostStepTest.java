package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.Rig;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a callback or a signal does if it is skipped, refused or given up. */
class HostStepTest {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final SoftwareQueue<Runnable> queue = rig.executor.newQueue("q");
  private final QueueState<Runnable> state = ExecutorInternals.stateOf(queue);
  private final Journal journal = new Journal();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSkippedCallbackDoesNotKeepTheRelayRunning(boolean isBehindAWaitThatHolds) {
    queue.enqueue(journal.failing("failing"));
    if (isBehindAWaitThatHolds) {
      SoftwareQueue<Runnable> source = rig.executor.newQueue("source");
      source.waitFor(Timeline.create("never").at(1));
      queue.waitFor(source.record());
    }
    queue.callback(journal.step("skipped"));
    rig.runDry();

    state.futures.relay.shutDown();
    state.futures.relay.join(Deadline.NEVER);

    assertThat(journal.ran).containsExactly("failing");
  }

  @Test
  void aSignalWhoseCallThrowsFailsItsTimelineWithThatCause() {
    Line timeline = Line.timeline("frames", SystemParker.INSTANCE);
    RuntimeException thrown = new UnsupportedOperationException();

    new SignalStep(state.tailPoint(), timeline, 1).onRefused(thrown, null);

    assertThat(timeline.at(1).failure().fault().cause()).isSameAs(thrown);
  }

  @Test
  void aStepWhoseCallRunsOutOfHeapLetsGoOfItsPromise() {
    Line timeline = Line.timeline("frames", SystemParker.INSTANCE);
    Entry<Runnable> entry = Entry.ofDirective(new SignalStep(state.tailPoint(), timeline, 1));

    entry.onThrown(new OutOfMemoryError("as a test"));

    assertThat(timeline.promises()).isEmpty();
  }

  @Test
  void aCallbackThatItsExecutorRejectsCountsAsBegunAndFailsItsQueue() {
    queue.callback(
        journal.step("rejected"),
        task -> {
          throw new UnsupportedOperationException();
        });
    Event end = queue.record();

    Rig.until(end::isComplete);

    assertThat(end.failure().orElseThrow()).hasCauseInstanceOf(UnsupportedOperationException.class);
    assertThat(state.latestEpoch().freeze()).isOne();
  }

  @Test
  void aRunningCallbackThatTheWatchdogFailsDoesNotSettleBeforeItsEnd() {
    CompletableFuture<Boolean> hadSettled = new CompletableFuture<>();
    queue.callback(
        () -> {
          ExecutorInternals.failAsStalled(queue, 0, new Error("stalled"));
          hadSettled.complete(state.tailPoint().isSettled());
        });

    assertThat(hadSettled.join()).isFalse();
    Rig.until(() -> state.tailPoint().isSettled());
  }
}
