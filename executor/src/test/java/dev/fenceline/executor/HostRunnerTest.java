package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a host device's thread does between two slices. The test plays that thread. */
class HostRunnerTest {
  private final SteppedExecutor<String> stepped =
      SteppedExecutor.ofLabels(2, Trait.IN_ORDER, Trait.CAN_SKIP, Trait.RUNS_INLINE);
  private final HostRunner<String> first = stepped.runner(0);
  private final HostRunner<String> second = stepped.runner(1);
  private final SoftwareQueue<String> source = stepped.executor.queue("source").exclusive().open();
  private final SoftwareQueue<String> target = stepped.executor.queue("target").exclusive().open();

  @ParameterizedTest
  @CsvSource({"1, true", "2, false"})
  void onlyAQueueThatSentALoneCommandIsFollowedAndNeedsNoWakeUp(int commands, boolean isFollowed) {
    SteppedExecutor.fill(source, commands);
    runSlice();
    assertThat(first.pauseNanos()).isPositive();
    assertThat(first.hasNews()).isFalse();

    source.enqueue("next");

    assertThat(first.hasNews()).isEqualTo(isFollowed);
    assertThat(wakes(source.control()::dispatchSoon)).isEqualTo(!isFollowed);
  }

  @ParameterizedTest
  @CsvSource({
    "4096, 2, 2000",
    "4096, 64, 8000",
    "4096, 1000, 16000",
    "1024, 1000, 4096",
    "64, 64, 2000"
  })
  void theMoreCommandsALookFindsTheLaterTheNextComesUnlessTheQueueWouldFill(
      int capacity, int commands, long nanos) {
    source.close();
    SteppedExecutor.fill(stepped.executor.queue("stream").capacity(capacity).open(), commands);

    runSlice();

    assertThat(first.pauseNanos()).isEqualTo(nanos);
  }

  @Test
  void aThreadThatHasWorkedOffABacklogLingersThoughItsProducerGoesOn() {
    source.close();
    SoftwareQueue<String> stream = stepped.executor.queue("stream").maxInFlight(8).open();
    SteppedExecutor.fill(stream, 12);
    runSlice();
    assertThat(first.pauseNanos()).isZero();
    stream.enqueue("more");

    runSlice();
    assertThat(first.pauseNanos()).isPositive();

    first.step();
    assertThat(stepped.hardware(0).batches).map(Batch::size).containsExactly(1);
  }

  @Test
  void itDoesNotLingerWhileAnotherQueueIsReady() {
    source.close();
    stepped.executor.newQueue("one", 0).enqueue("one");
    stepped.executor.newQueue("two", 0).enqueue("two");

    runSlice();

    assertThat(first.pauseNanos()).isZero();
  }

  @Test
  void aThreadThatHasGoneIdleWatchesNothingAndIsWoken() {
    source.enqueue("first");
    runSlice();
    assertThat(first.step()).isFalse();

    assertThat(wakes(() -> source.enqueue("second"))).isTrue();
    assertThat(first.hasNews()).isFalse();
    assertThat(wakes(() -> source.enqueue("third"))).isFalse();
  }

  @Test
  void aWaitWhoseSourceSettlesBeforeTheNextTurnNeedsNoWaiter() {
    defer("source");
    assertThat(Rig.waitersOn(source)).isZero();
    assertThat(second.hasNews()).isFalse();

    stepped.hardware(0).runNext();
    assertThat(second.hasNews()).isTrue();
    second.step();

    assertThat(stepped.hardware(1).batches).map(Batch::size).containsExactly(1);
  }

  @Test
  void aWaitIsDeferredForOneTurnOnly() {
    defer("source");

    assertThat(second.step()).isFalse();

    assertThat(Rig.waitersOn(source)).isOne();
    stepped.hardware(0).runNext();
    assertThat(second.takeWakeUp()).isTrue();
  }

  @Test
  void aDeferredWaitPassesOnItsSourcesFailure() {
    Event event = defer("!source");

    stepped.hardware(0).runNext();
    second.step();

    assertThat(Rig.failureOf(() -> event.synchronize(Duration.ZERO)).queueName())
        .isEqualTo("source");
    assertThat(stepped.hardware(1).batches).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSignalBehindAWaitFailsWithTheSourceThoughItsOwnThreadIsBusy(boolean shared) {
    target.close();
    QueueBuilder<String> options = stepped.executor.queue("signaller").exclusive();
    SoftwareQueue<String> signaller = (shared ? options.shared() : options).open();
    Timeline timeline = Timeline.create("timeline");
    source.enqueue("!source");
    signaller.enqueue("endless");
    first.step();
    second.step();
    signaller.waitFor(source.record());
    signaller.signal(timeline, 1);

    stepped.hardware(0).runNext();

    assertThat(timeline.at(1).failure()).isPresent();
  }

  @Test
  void aSynchronizeWithNothingToWaitForWakesNobody() throws Exception {
    source.enqueue("only");
    runSlice();
    first.step();

    source.synchronize();

    assertThat(first.takeWakeUp()).isFalse();
  }

  @Test
  void aCancelEndsADeferredWaitWithNoTurn() {
    Event event = defer("source");

    target.cancel();

    assertThat(Rig.failureOf(() -> event.synchronize(Duration.ZERO)))
        .hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void aQueueThatSharesItsThreadHasNoWaitDeferred() {
    target.close();
    SoftwareQueue<String> ordinary = stepped.executor.newQueue("ordinary", 1);
    source.enqueue("source");
    ordinary.waitFor(source.record());
    Event event = ordinary.record();

    runSlice();

    assertThat(event.isComplete()).isTrue();
  }

  private Event defer(String sourceCommand) {
    source.enqueue(sourceCommand);
    target.waitFor(source.record());
    target.enqueue("target");
    first.step();
    second.takeWakeUp();
    assertThat(second.step()).isTrue();
    assertThat(stepped.hardware(1).batches).isEmpty();
    return target.record();
  }

  private void runSlice() {
    first.takeWakeUp();
    first.step();
    stepped.hardware(0).runNext();
  }

  private boolean wakes(Runnable call) {
    call.run();
    return first.takeWakeUp();
  }
}
