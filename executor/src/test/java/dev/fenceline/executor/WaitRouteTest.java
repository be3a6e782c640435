package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which waits go to the device, and which are held in software. */
class WaitRouteTest {
  @RegisterExtension final Rig rig = new Rig();

  private final SteppedExecutor<String> stepped =
      SteppedExecutor.ofLabels(2, Trait.IN_ORDER, Trait.DEVICE_WAITS, Trait.CAN_SKIP);
  private final SoftwareQueue<String> source = stepped.executor.newQueue("source", 0);

  @Test
  void anExclusiveQueuesWaitGoesToTheDeviceOnlyAfterItsSignal() {
    SoftwareQueue<String> target = stepped.executor.queue("target").exclusive().open();
    SteppedExecutor.fill(source, 3);
    target.waitFor(source.record());
    target.enqueue("target");
    SteppedExecutor.fill(source, 1);
    stepped.dispatch();
    assertThat(stepped.hardware(1).batches).isEmpty();

    stepped.hardware(1).onOffer = () -> assertThat(stepped.hardware(0).isFlushed()).isTrue();
    stepped.runNext(1_000_000);
    assertThat(stepped.hardware(1).batches)
        .map(Batch::awaited)
        .containsExactly(new Signal(0, 3), null);
    assertThat(stepped.executor.isHealthy()).isTrue();
  }

  @Test
  void aWaitRecordedAfterItsSourceWasSubmittedNamesThatBatchAndNoLaterOne() {
    SoftwareQueue<String> target = stepped.executor.queue("target").exclusive().open();
    source.enqueue("source");
    stepped.dispatch();
    Event event = source.record();
    source.enqueue("later");
    stepped.dispatch();
    target.waitFor(event);
    stepped.dispatch();
    assertThat(stepped.hardware(1).batches).map(Batch::awaited).containsExactly(new Signal(0, 1));
  }

  @Test
  void aWaitThatAFullDeviceRefusesIsOfferedAgain() {
    stepped.hardware(1).room = 0;
    dependant(stepped.executor.queue("target").exclusive().open(), "source");
    assertThat(stepped.hardware(1).batches).isEmpty();

    stepped.hardware(1).room = 2;
    stepped.device.host.wake(1);
    stepped.dispatch();

    assertThat(stepped.hardware(1).batches)
        .map(Batch::awaited)
        .containsExactly(new Signal(0, 1), null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nothing", "another wait"})
  void aWaitThatNoCommandFollowsIsHeldInSoftware(String next) {
    SoftwareQueue<String> target = stepped.executor.newQueue("target", 0);
    source.enqueue("source");
    stepped.dispatch();
    target.waitFor(source.record());
    if (next.equals("another wait")) {
      target.waitFor(Timeline.create("never").at(1));
    }
    stepped.dispatch();

    assertThat(stepped.hardware(0).batches).map(Batch::size).containsExactly(1);
  }

  @Test
  void anOrdinaryQueuesWaitIsHeldInSoftware() {
    SoftwareQueue<String> target = dependant(stepped.executor.newQueue("target", 1), "source");
    assertThat(stepped.hardware(1).batches).isEmpty();

    stepped.runNext(1);
    assertThat(stepped.hardware(1).batches).map(Batch::size).containsExactly(1);
    assertThat(target.record().isComplete()).isFalse();
  }

  @Test
  void onOneInOrderQueueADependantFollowsItsSourceAtOnce() {
    dependant(stepped.executor.newQueue("target", 0), "source");
    assertThat(stepped.hardware(0).batches).map(Batch::size).containsExactly(1, 0, 1);
  }

  @Test
  void aDeviceThatCannotSkipGetsNoDependantEarly() {
    SteppedExecutor<String> plain = SteppedExecutor.ofLabels(1, Trait.IN_ORDER);
    SoftwareQueue<String> first = plain.executor.newQueue("first");
    SoftwareQueue<String> second = plain.executor.newQueue("second");
    first.enqueue("source");
    second.waitFor(first.record());
    second.enqueue("target");
    plain.dispatch();
    assertThat(plain.hardware(0).batches).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDependantOnTheDeviceIsSkippedWhenItsSourceFails(boolean exclusive) {
    QueueBuilder<String> builder = stepped.executor.queue("target");
    SoftwareQueue<String> target =
        dependant((exclusive ? builder.exclusive() : builder.hardwareQueue(0)).open(), "!source");
    stepped.hardware(0).runNext();
    stepped.hardware(target.hardwareQueue()).runNext();
    stepped.hardware(target.hardwareQueue()).runNext();

    assertThat(stepped.device.ran).containsExactly("!source");
    assertThat(Rig.failureOf(target::synchronize).queueName()).isEqualTo("source");
    assertThat(target.stats().skipped()).isEqualTo(1);
  }

  /**
   * The dispatcher has the token throughout, so only the device's own thread can pass the failure
   * on.
   */
  @Test
  void itIsSkippedEvenIfTheDeviceReachesItBeforeAnythingHasSettled() {
    dependant(stepped.executor.newQueue("target", 0), "!source");
    stepped.executor.newQueue("other", 0).enqueue("other");
    stepped.hardware(0).onOffer =
        () -> {
          while (stepped.hardware(0).tryRunNext()) {}
        };

    stepped.dispatch();

    assertThat(stepped.device.ran).containsExactly("!source");
  }

  @Test
  void anEventThatEndsAtAWaitDoesNotQueueBehindOtherCommands() {
    SoftwareQueue<String> target = stepped.executor.newQueue("target", 0);
    source.enqueue("source");
    stepped.executor.newQueue("other", 0).enqueue("endless");
    target.waitFor(source.record());
    Event event = target.record();
    target.enqueue("target");
    stepped.dispatch();

    stepped.hardware(0).runNext();
    assertThat(event.isComplete()).isTrue();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCancelledWaitOfAnExclusiveQueueFreesItsHardwareQueue() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> target = executor.queue("target").exclusive().open();
    SoftwareQueue<Runnable> stuck = executor.queue("stuck").exclusive().open();
    rig.hold(stuck);
    target.waitFor(stuck.record());
    target.enqueue(rig.step("dropped"));
    Rig.until(() -> Rig.waitersOn(stuck) == 1);
    Event event = target.record();

    target.cancel();
    assertThat(Rig.failureOf(event::synchronize)).hasCauseInstanceOf(CancellationException.class);
    target.reset();
    target.enqueue(rig.step("fresh"));
    target.synchronize();
    assertThat(rig.ran).containsExactly("fresh");
  }

  @Test
  void aCancelledSourceFailsADeviceWaitThoughItsOwnHardwareQueueIsStuck() {
    SoftwareQueue<String> target =
        dependant(stepped.executor.queue("target").exclusive().open(), "source");
    Event event = target.record();
    source.cancel();
    assertThat(event.isComplete()).isTrue();
    assertThat(stepped.hardware(1).batches.element().awaited()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"on the device", "due for the device", "added afterwards"})
  void aFailedSourceFailsItsDependantBehindAStuckCommand(String wait) {
    SoftwareQueue<String> target = stepped.executor.newQueue("target", 0);
    source.enqueue("!source");
    stepped.executor.newQueue("other", 0).enqueue("endless");
    stepped.dispatch();
    if (wait.equals("added afterwards")) {
      stepped.hardware(0).runNext();
    }
    target.waitFor(source.record());
    target.enqueue("target");
    Event event = target.record();
    if (wait.equals("on the device")) {
      stepped.dispatch();
    }
    if (stepped.device.ran.isEmpty()) {
      stepped.hardware(0).runNext();
    }

    assertThat(Rig.failureOf(() -> event.synchronize(Duration.ZERO)).queueName())
        .isEqualTo("source");
  }

  private SoftwareQueue<String> dependant(SoftwareQueue<String> target, String sourceCommand) {
    source.enqueue(sourceCommand);
    target.waitFor(source.record());
    target.enqueue("target");
    stepped.dispatch();
    return target;
  }
}
