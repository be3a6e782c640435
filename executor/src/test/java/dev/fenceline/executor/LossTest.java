package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Device;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.Trait;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.rig.SteppedQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LossTest {
  @RegisterExtension final Rig rig = new Rig();

  private final Error cause = new Error("gone");
  private final SteppedDevice<String> device = SteppedDevice.ofLabels(2);

  @Test
  void aLostDeviceFailsEveryWaiterAndEveryQueueForGood() throws Exception {
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    SoftwareQueue<String> busy = executor.queue("busy").hardwareQueue(0).capacity(1).open();
    SoftwareQueue<String> idle = executor.newQueue("idle", 1);
    Event past = idle.record();
    List<Call> blocked =
        List.of(
            Call.blocked(() -> SteppedExecutor.fill(busy, 2)),
            Call.blocked(busy::synchronize),
            Call.blocked(executor::synchronize));

    device.host.lost(cause);

    for (Call call : blocked) {
      assertThat(call.thrown()).isInstanceOf(CommandFailedException.class).hasCause(cause);
    }
    assertThat(Rig.failureOf(() -> idle.enqueue("x"))).hasCause(cause);
    assertThat(Rig.failureOf(idle::synchronize)).hasCause(cause);
    assertThatIllegalStateException().isThrownBy(idle::reset).withMessageContaining("lost");
    assertThatIllegalStateException().isThrownBy(() -> executor.newQueue("x")).withCause(cause);
    past.synchronize();
    assertThat(executor.isHealthy()).isFalse();
    assertThat(executor.lossCause()).containsSame(cause);
    executor.close();
    Rig.until(() -> device.closes == 1);
  }

  @Test
  void whatALostDeviceHadTakenIsInDoubtAndSettlesWhenItCloses() throws Exception {
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    SoftwareQueue<String> queue = executor.newQueue("q", 0);
    SteppedExecutor.fill(queue, 5);
    Event event = queue.record();
    Rig.until(() -> !device.queues.get(0).batches.isEmpty());
    device.queues.get(0).begin();

    device.host.lost(cause);
    event.settled().synchronize();

    assertThat(device.closes).isEqualTo(1);
    assertThat(queue.stats().inDoubt()).isEqualTo(1);
    assertThat(queue.stats().skipped()).isEqualTo(4);
    assertThat(Rig.failureOf(executor::close)).hasCause(cause);
  }

  @Test
  void aLossIsLoggedOnceAndThrownByCloseHoweverOftenItIsReported() {
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    device.onAbort = () -> device.host.lost(cause);
    IntStream.range(0, 2 * UnreportedFailures.LIMIT).forEach(i -> device.host.lost(cause));
    assertThat(rig.log).hasSize(1);

    assertThat(Rig.failureOf(executor::close))
        .hasCause(cause)
        .hasMessageEndingWith("lost its device");
    executor.close();
  }

  @Test
  void aSecondReportOfALossReturnsOnlyOnceEveryQueueHasFailed() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(2);
    List<SoftwareQueue<String>> queues =
        List.of(stepped.executor.newQueue("a"), stepped.executor.newQueue("b"));
    queues.forEach(queue -> queue.enqueue("x"));
    Event last = queues.get(1).record();
    List<Boolean> failedByThen = new ArrayList<>();
    // This runs in the middle of the first report, before that has reached the second queue.
    queues
        .get(0)
        .record()
        .point()
        .leaves()
        .get(0)
        .whenComplete(
            () -> {
              stepped.device.host.lost(cause);
              failedByThen.add(last.isComplete());
            });

    stepped.device.host.lost(cause);
    assertThat(failedByThen).containsExactly(true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anExceptionFromTheDeviceLosesIt(boolean inPoll) {
    SoftwareQueue<String> queue = rig.build(rig.builder(device)).newQueue("q", 0);
    SteppedQueue<String> hardware = device.queues.get(0);
    LongSupplier broken =
        () -> {
          throw cause;
        };
    hardware.onOffer = inPoll ? () -> hardware.onPoll = broken : Rig.throwing(cause);
    queue.enqueue("x");
    assertThat(Rig.failureOf(queue::synchronize)).hasCause(cause);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aThreadThatDiesLosesTheDevice(boolean deviceThread) {
    IdlePolicy fatal =
        idleNanos -> {
          throw cause;
        };
    Device<?> chosen = deviceThread ? HostDevice.withQueues(2) : device;
    WorkExecutor<?> executor = rig.build(rig.builder(chosen).idlePolicy(fatal));

    Rig.until(() -> rig.threads.stream().noneMatch(Thread::isAlive));
    assertThat(executor.lossCause()).containsSame(cause);
    assertThat(Rig.failureOf(executor::synchronize)).hasCause(cause);
  }

  @Test
  void aDeviceThatReturnsFromAnInlineOfferEarlyIsLost() throws Exception {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1, Trait.IN_ORDER, Trait.RUNS_INLINE);
    WorkExecutor<String> inline = rig.build(rig.builder(device));
    SoftwareQueue<String> queue = inline.newQueue("q");
    queue.enqueue("never run");
    Event event = queue.record();

    assertThat(Rig.failureOf(event::synchronize).getCause()).hasMessageContaining("RUNS_INLINE");

    event.settled().synchronize();
    Rig.until(() -> device.closes == 1 && inline.stats().isEmpty());
  }

  @Test
  void anExceptionFromAFlushLosesTheDevice() {
    SoftwareQueue<String> queue = rig.build(rig.builder(device)).newQueue("q", 0);
    device.queues.get(0).onFlush = Rig.throwing(cause);
    queue.enqueue("x");

    assertThat(Rig.failureOf(queue::synchronize)).hasCause(cause);
  }

  @Test
  void aStepOfTheDeviceSaysWhetherItsMovesEndedOrLostIt() {
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    BooleanSupplier broken =
        () -> {
          throw cause;
        };

    assertThat(device.host.step(0, () -> false)).isTrue();
    assertThat(device.host.step(0, broken)).isFalse();
    assertThat(executor.lossCause()).containsSame(cause);
  }

  @Test
  void whatALostHostDeviceHadTakenIsInDoubtToo() throws Exception {
    SteppedDevice<String> inline = SteppedDevice.ofLabels(1, Trait.IN_ORDER, Trait.RUNS_INLINE);
    inline.queue(0).onAccepted = Batch::next;
    SoftwareQueue<String> queue = rig.build(rig.builder(inline)).newQueue("q");
    queue.enqueueAll(List.of("taken", "left", "left"));

    queue.record().settled().synchronize();

    assertThat(queue.stats().inDoubt()).isOne();
    assertThat(queue.stats().skipped()).isEqualTo(2);
  }

  @Test
  void anExceptionFromItsClockLosesTheDevice() {
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    device.onClockRead = Rig.throwing(cause);

    executor.newQueue("q").recordTimed();

    Rig.until(() -> !executor.isHealthy());
    assertThat(executor.lossCause()).containsSame(cause);
  }
}
