package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Batches that a device returns late, or out of order. */
class InFlightTest {
  private SteppedExecutor<String> stepped;
  private SoftwareQueue<String> queue;

  @Test
  void batchesThatEndBehindALongOneAreMergedAndStillCountedIfThatFails() {
    Batch<String> longest = beginFirstOn(Trait.TIMED);
    longest.consumed();
    runBriefCommands(500);
    QueueControl<?> control = ExecutorInternals.stateOf(queue).ring.scheduled().control;
    assertThat(CoreInternals.batchesInFlight(control)).isBetween(2, 64);

    longest.failed(0, new Error());
    longest.completed();

    assertThat(queue.stats().inDoubt()).isEqualTo(500);
    assertThat(queue.reset()).isPresent();
  }

  @Test
  void aWaitThatIsMetCountsAsConsumedOnlyWithTheCommandsBeforeIt() throws Exception {
    Batch<String> first = beginFirstOn(Trait.TIMED);
    queue.waitFor(Event.allOf());
    assertThat(queue.awaitConsumed(Duration.ZERO)).isFalse();

    first.consumed();
    queue.waitFor(Event.allOf());

    assertThat(queue.awaitConsumed(Duration.ZERO)).isTrue();
  }

  @Test
  void aTimestampEndsOnlyOnceItIsReturnedOrCancelled() {
    Batch<String> first = beginFirstOn(Trait.IN_ORDER);
    Event stamp = queue.recordTimed();
    stepped.dispatch();

    first.completed();
    assertThat(stamp.isComplete()).isFalse();

    queue.cancel();
    assertThat(stamp.settled().isComplete()).isTrue();
  }

  @Test
  void theCountCarriesOverWhenAMergedBatchIsMergedInTurn() {
    Batch<String> longest = beginFirstOn(Trait.TIMED);
    longest.consumed();
    queue.enqueue("long");
    stepped.dispatch();
    Batch<String> second = stepped.hardware(0).begin();
    second.consumed();
    runBriefCommands(100);
    second.completed();
    runBriefCommands(100);

    longest.failed(0, new Error());
    longest.completed();

    assertThat(queue.stats().inDoubt()).isEqualTo(201);
    assertThat(queue.reset()).isPresent();
  }

  @Test
  void itIncludesTheCommandsJustBeforeALaterFailureAndNoneAfterItsReset() {
    Batch<String> longest = beginFirstOn(Trait.TIMED);
    longest.consumed();
    runBriefCommands(10);
    queue.enqueue("!failing");
    stepped.runAll(1);
    assertThat(queue.reset()).isPresent();
    runBriefCommands(100);

    longest.failed(0, new Error());
    longest.completed();

    assertThat(queue.stats().inDoubt()).isEqualTo(10);
  }

  @Test
  void aWaitUntilABatchIsConsumedCountsAmongTheQueuesWaiters() {
    beginFirstOn(Trait.TIMED);

    ExecutorInternals.stateOf(queue).tailPoint().whenConsumed(() -> {});

    assertThat(ExecutorInternals.waitersOn(queue)).isOne();
  }

  private void runBriefCommands(int count) {
    for (int i = 0; i < count; i++) {
      queue.enqueue("brief");
      stepped.runAll(1);
    }
  }

  private Batch<String> beginFirstOn(Trait trait) {
    stepped = SteppedExecutor.ofLabels(1, trait);
    queue = stepped.executor.newQueue("q");
    queue.enqueue("first");
    stepped.dispatch();
    return stepped.hardware(0).begin();
  }
}
