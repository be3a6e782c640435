package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a device thread that fetches its own work watches for, between two dispatches. */
class AttentionTest {
  private final Stepped stepped =
      new Stepped(
          2,
          Trait.IN_ORDER,
          Trait.DEVICE_WAITS,
          Trait.CAN_SKIP,
          Trait.CALLER_DISPATCH,
          Trait.SELF_DISPATCH);
  private final Host host = stepped.device.host;
  private final SoftwareQueue<String> source = stepped.executor.queue("source").exclusive().open();
  private final SoftwareQueue<String> target = stepped.executor.queue("target").exclusive().open();

  @ParameterizedTest
  @CsvSource({"1, true", "2, false"})
  void onlyAQueueThatSentALoneCommandIsWatchedAndNeedsNoSummons(int commands, boolean isWatched) {
    Stepped.fill(source, commands);
    assertThat(host.assist(0)).isPositive().isNotEqualTo(HardwareQueue.NEVER);
    assertThat(host.isAssistDue(0)).isFalse();

    source.enqueue("next");
    assertThat(host.isAssistDue(0)).isEqualTo(isWatched);
    assertThat(summons(source.control().scheduled::dispatchSoon)).isEqualTo(!isWatched);
  }

  @ParameterizedTest
  @CsvSource({
    "4096, 2, 2000",
    "4096, 64, 8000",
    "4096, 1000, 16000",
    "1024, 1000, 4096",
    "64, 64, 2000"
  })
  void theMoreCommandsADispatchFindsTheLaterTheNextComesUnlessTheQueueWouldFill(
      int capacity, int commands, long nanos) {
    source.close();
    Stepped.fill(stepped.executor.queue("stream").capacity(capacity).open(), commands);

    assertThat(host.assist(0)).isEqualTo(nanos);
  }

  @Test
  void aDeviceThatHasWorkedOffABacklogLingersThoughItsProducerGoesOn() {
    source.close();
    SoftwareQueue<String> stream = stepped.executor.queue("stream").maxInFlight(8).open();
    Stepped.fill(stream, 12);
    assertThat(host.assist(0)).isZero();
    stepped.hardware(0).runNext();
    stream.enqueue("more");

    assertThat(host.assist(0)).isPositive().isNotEqualTo(HardwareQueue.NEVER);
    stepped.hardware(0).runNext();
    host.assist(0);
    assertThat(stepped.hardware(0).batches).map(Batch::size).containsExactly(1);
  }

  @Test
  void aDeviceThatHasGoneIdleWatchesNothingAndIsSummoned() {
    source.enqueue("first");
    host.assist(0);
    stepped.hardware(0).runNext();
    assertThat(host.assist(0)).isEqualTo(HardwareQueue.NEVER);

    assertThat(summons(() -> source.enqueue("second"))).isTrue();
    assertThat(host.isAssistDue(0)).isFalse();
    assertThat(source.control().scheduled.awaitsWakeUp()).isTrue();
    host.assist(0);
    assertThat(source.control().scheduled.awaitsWakeUp()).isFalse();
  }

  @Test
  void aWaitWhoseSourceSettlesBeforeTheNextDispatchNeedsNoWaiterAndNoDeviceWait() {
    defer("source");
    assertThat(source.control().state.progress.waiterCount()).isZero();
    assertThat(host.isAssistDue(1)).isFalse();

    stepped.hardware(0).runNext();
    assertThat(host.isAssistDue(1)).isTrue();
    host.assist(1);
    assertThat(stepped.hardware(1).batches).map(Batch::size).containsExactly(1);
  }

  @Test
  void theSecondDispatchGivesAWaitToTheDeviceThoughNoTidyDoes() {
    defer("source");
    target.control().scheduled.alert();
    target.control().scheduled.alert();
    assertThat(source.control().state.progress.waiterCount()).isZero();

    host.assist(1);
    assertThat(stepped.hardware(1).batches)
        .map(Batch::awaited)
        .containsExactly(new Signal(0, 1), null);
  }

  @Test
  void aDeferredWaitPassesOnItsSourcesFailure() {
    Event event = defer("!source");
    stepped.hardware(0).runNext();
    host.assist(1);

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
    host.assist(0);
    host.assist(1);
    signaller.waitFor(source.record());
    signaller.signal(timeline, 1);

    stepped.hardware(0).runNext();

    assertThat(timeline.at(1).failure()).isPresent();
  }

  @Test
  void aSynchronizeWithNothingToWaitForSummonsNobody() throws Exception {
    source.enqueue("only");
    host.assist(0);
    stepped.hardware(0).runNext();
    host.assist(0);
    int before = stepped.hardware(0).summonses.get();

    source.synchronize();

    assertThat(stepped.hardware(0).summonses).hasValue(before);
  }

  @Test
  void aCancelEndsADeferredWaitWithNoDispatch() {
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
    host.assist(0);
    stepped.hardware(0).runNext();

    assertThat(event.isComplete()).isTrue();
  }

  private Event defer(String sourceCommand) {
    source.enqueue(sourceCommand);
    target.waitFor(source.record());
    target.enqueue("target");
    host.assist(0);
    assertThat(host.assist(1)).isNotEqualTo(HardwareQueue.NEVER);
    assertThat(stepped.hardware(1).batches).isEmpty();
    return target.record();
  }

  private boolean summons(Runnable call) {
    int before = stepped.hardware(0).summonses.get();
    call.run();
    return stepped.hardware(0).summonses.get() > before;
  }
}
