package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.rig.SteppedQueue;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The executor on devices that are unlike the host's: polled, blocking, timed, out of order. */
class DeviceKindsTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallerAboutToBlockSubmitsItsOwnCommandsIfTheDeviceAllows(boolean allowed) throws Exception {
    SteppedExecutor<String> stepped =
        allowed ? SteppedExecutor.ofLabels(1, Trait.CALLER_DISPATCH) : SteppedExecutor.ofLabels(1);
    stepped.executor.newQueue("other").enqueue("other");
    SoftwareQueue<String> queue = stepped.executor.newQueue("own");
    queue.enqueue("own");

    assertThat(queue.synchronize(Duration.ofNanos(1))).isFalse();
    while (!stepped.hardware(0).batches.isEmpty()) {
      stepped.hardware(0).runNext();
    }
    assertThat(stepped.device.ran).isEqualTo(allowed ? List.of("own") : List.of());
  }

  @Test
  void aBlockingPolledDriverGetsOneBoundWorkerForEachHardwareQueue() throws Exception {
    SteppedDevice<String> device =
        SteppedDevice.ofLabels(2, Trait.IN_ORDER, Trait.SUBMIT_MAY_BLOCK);
    SteppedQueue<String> polled = device.queues.get(1);
    Set<Thread> attachedOn = ConcurrentHashMap.newKeySet();
    Set<Thread> callers = ConcurrentHashMap.newKeySet();
    polled.onAttach = () -> attachedOn.add(Thread.currentThread());
    polled.onOffer = () -> callers.add(Thread.currentThread());
    AtomicInteger polls = new AtomicInteger();
    polled.onPoll =
        () -> {
          if (!polled.batches.isEmpty() && polls.incrementAndGet() % 5 == 0) {
            polled.runNext();
          }
          return polled.batches.isEmpty() ? HardwareQueue.NEVER : 100_000;
        };
    Gate driverCall = rig.gate();
    device.queues.get(0).onOffer = driverCall;
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    executor.newQueue("blocked", 0).enqueue("blocked");
    driverCall.awaitEntered();

    SoftwareQueue<String> queue = executor.newQueue("free", 1);
    SteppedExecutor.fill(queue, 20);
    queue.synchronize();

    assertThat(device.ran).hasSize(20);
    assertThat(rig.threads).hasSize(4);
    assertThat(attachedOn).containsExactlyInAnyOrder(rig.threads.get(1), rig.threads.get(3));
    assertThat(callers).containsExactly(rig.threads.get(1));
  }

  @Test
  void eventsCompleteWhileTheWorkerIsBlockedInTheDriver() throws Exception {
    SteppedDevice<String> device =
        SteppedDevice.ofLabels(1, Trait.IN_ORDER, Trait.SUBMIT_MAY_BLOCK);
    SteppedQueue<String> hardware = device.queues.get(0);
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    SoftwareQueue<String> first = executor.newQueue("first");
    SoftwareQueue<String> second = executor.newQueue("second");
    first.enqueue("first");
    Rig.until(() -> !hardware.batches.isEmpty());
    Gate driverCall = rig.gate();
    hardware.onOffer = driverCall;
    second.enqueue("second");
    driverCall.awaitEntered();

    Event last = first.record();
    for (int i = 0; i < 5; i++) {
      SoftwareQueue<String> dependant = executor.newQueue("dependant");
      dependant.waitFor(last);
      last = dependant.record();
    }

    hardware.runNext();
    last.synchronize();
    second.cancel();
    Rig.failureOf(second::synchronize);
    executor.abort();
    executor.close();
  }

  @Test
  void batchesThatOnePollFindsAreTimedTogether() {
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.SUBMIT_MAY_BLOCK);
    SteppedQueue<String> hardware = stepped.hardware(0);
    SoftwareQueue<String> neighbour = stepped.executor.newQueue("neighbour");
    SteppedExecutor.fill(stepped.executor.newQueue("slow"), 100);
    stepped.dispatch();
    hardware.onPoll =
        () -> {
          stepped.advance(1_000_000);
          for (int i = 0; i < 2; i++) {
            hardware.runNext();
            stepped.advance(1_000);
          }
          hardware.onPoll = () -> HardwareQueue.NEVER;
          return HardwareQueue.NEVER;
        };

    stepped.device.host.wake(0);
    stepped.dispatch();

    // Timed alone, the second would seem to have taken a microsecond.
    assertThat(hardware.commandsHeld()).isEqualTo(2);
    neighbour.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pollsGoOnUntilABlockedOfferHasReturned(boolean abort) throws Exception {
    SteppedDevice<String> device =
        SteppedDevice.ofLabels(1, Trait.IN_ORDER, Trait.SUBMIT_MAY_BLOCK);
    Gate offer = rig.gate();
    device.queues.get(0).onOffer = offer;
    WorkExecutor<String> executor = rig.build(rig.builder(device));
    SoftwareQueue<String> queue = executor.newQueue("q");
    queue.enqueue("never taken");
    offer.awaitEntered();
    queue.cancel();
    if (abort) {
      executor.abort();
    }
    Call closer = Call.start("closer", executor::close);
    Rig.until(() -> closer.isDone() || closer.thread.getState() == Thread.State.WAITING);

    device.queues.get(0).onPoll =
        () -> {
          offer.open();
          return HardwareQueue.NEVER;
        };
    device.host.wake(0);

    closer.join();
    Rig.until(() -> device.closes == 1);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void whatAPollCompletedBeforeItFoundALossSucceeds(boolean mayBlock, boolean byThrowing)
      throws Exception {
    SteppedExecutor<String> stepped =
        mayBlock
            ? SteppedExecutor.ofLabels(1, Trait.SUBMIT_MAY_BLOCK)
            : SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> queue = stepped.executor.newQueue("q");
    queue.enqueue("finished");
    Event finished = queue.record();
    queue.enqueue("faulty");
    stepped.dispatch();
    RuntimeException poison = new RuntimeException("poison");
    stepped.hardware(0).onPoll =
        () -> {
          stepped.hardware(0).onPoll = () -> HardwareQueue.NEVER;
          stepped.hardware(0).runNext();
          if (byThrowing) {
            throw poison;
          }
          stepped.device.host.lost(poison);
          return HardwareQueue.NEVER;
        };

    stepped.device.host.wake(0);
    stepped.dispatch();

    assertThat(finished.synchronize(Duration.ZERO)).isTrue();
    assertThat(Rig.failureOf(queue::synchronize)).hasCause(poison);
  }

  @Test
  void aBlockingDriverGetsMoreBatchesThanTheOutboxHolds() {
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.SUBMIT_MAY_BLOCK);
    SteppedExecutor.fill(stepped.executor.queue("q").exclusive().open(), 100);
    assertThat(stepped.runAll(1)).isEqualTo(100);
  }

  @Test
  void aBlockingDriverGetsADeviceWaitOnlyAfterItsSignal() {
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(2, Trait.IN_ORDER, Trait.DEVICE_WAITS, Trait.SUBMIT_MAY_BLOCK);
    SoftwareQueue<String> source = stepped.executor.queue("source").exclusive().open();
    SoftwareQueue<String> target = stepped.executor.queue("target").exclusive().open();
    stepped.hardware(0).room = 1;
    SteppedExecutor.fill(source, 2);
    target.waitFor(source.record());
    stepped.dispatch();
    assertThat(stepped.hardware(1).batches).isEmpty();

    stepped.runNext(1);
    assertThat(stepped.hardware(1).batches).map(Batch::awaited).containsExactly(new Signal(0, 2));
  }

  @Test
  void aTimedDeviceGetsCreditsBackOnConsumptionAndMayCompleteOutOfOrder() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> queue = stepped.executor.queue("q").maxInFlight(1).open();
    List<Event> events = new ArrayList<>();
    List<Batch<String>> consumed = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      queue.enqueue("output");
      events.add(queue.record());
      stepped.dispatch();
      consumed.add(stepped.hardware(0).begin());
      consumed.get(i).consumed();
    }

    consumed.get(2).completed();
    assertThat(events).map(Event::isComplete).containsExactly(false, false, false);
    consumed.get(0).completed();
    assertThat(events).map(Event::isComplete).containsExactly(true, false, false);
    consumed.get(1).completed();
    assertThat(events).allMatch(Event::isComplete);
  }

  @Test
  void commandsThatADeviceTookBeforeAFailureShowedAreInDoubt() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> queue = stepped.executor.newQueue("q");
    SteppedExecutor.fill(queue, 5);
    Event event = queue.record();
    stepped.dispatch();
    Batch<String> first = stepped.hardware(0).begin();
    Batch<String> second = stepped.hardware(0).begin();

    first.failed(0, new RuntimeException());
    first.completed();
    assertThat(event.isComplete()).isFalse();
    second.completed();

    assertThat(Rig.failureOf(event::synchronize).position()).isZero();
    assertThat(queue.stats().inDoubt()).isEqualTo(1);
    assertThat(queue.stats().skipped()).isEqualTo(3);
  }

  @Test
  void aDeviceThatMisusesABatchIsTold() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    stepped.executor.newQueue("q").enqueue("x");
    stepped.dispatch();
    Batch<String> batch = stepped.hardware(0).batches.element();

    assertThatIllegalStateException().isThrownBy(batch::completed).withMessageContaining("0 of");
    assertThatThrownBy(() -> batch.failed(0, new RuntimeException()))
        .isInstanceOf(IndexOutOfBoundsException.class);
    stepped.hardware(0).runNext();
    assertThatIllegalStateException().isThrownBy(batch::completed).withMessageContaining("after");
  }

  @Test
  void besideADeviceOnTheHostsCoresWorkersSpinOnlyIfTheUserAsks() {
    SteppedDevice<String> apart = SteppedDevice.ofLabels(1);
    SteppedDevice<String> sharing = SteppedDevice.ofLabels(1, Trait.SHARES_HOST_CORES);
    SteppedDevice<String> asked = SteppedDevice.ofLabels(1, Trait.SHARES_HOST_CORES);
    rig.build(rig.builder(apart));
    rig.build(rig.builder(sharing));
    rig.build(rig.builder(asked).idlePolicy(IdlePolicy.spinThenPark(Duration.ofNanos(1000))));

    assertThat(Stream.of(apart, sharing, asked).map(device -> device.host.idlePolicy().pause(0)))
        .containsExactly(true, false, true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void norDoesACallerThatWaitsForSuchADevice(boolean sharesCores) throws Exception {
    AtomicBoolean hasSpun = new AtomicBoolean();
    Parker noting =
        new Parker() {
          @Override
          public boolean spinUntil(BooleanSupplier condition, Spin spin, long timeoutNanos) {
            hasSpun.compareAndSet(false, spin.pause(0));
            return false;
          }

          @Override
          public boolean park(Object blocker, long timeoutNanos) {
            return false;
          }

          @Override
          public void unpark(Thread thread) {}
        };
    SteppedDevice<String> device =
        sharesCores
            ? SteppedDevice.ofLabels(1, Trait.SHARES_HOST_CORES)
            : SteppedDevice.ofLabels(1);
    SoftwareQueue<String> queue =
        new SteppedExecutor<>(options -> options, device, noting, 0).executor.newQueue("q");
    queue.enqueue("x");

    assertThat(queue.synchronize(Duration.ofDays(1))).isFalse();

    assertThat(hasSpun.get()).isEqualTo(!sharesCores);
  }

  @Test
  void aDriversBatchIsUsedAgainOnceItHasSettled() {
    SteppedExecutor<String> driver = SteppedExecutor.ofLabels(1);
    Set<Batch<String>> offered = new HashSet<>();
    driver.hardware(0).onAccepted = offered::add;
    SoftwareQueue<String> queue = driver.executor.newQueue("q");

    for (int i = 0; i < 5; i++) {
      queue.enqueue("x");
      driver.runAll(1);
    }

    assertThat(offered).hasSize(1);
  }
}
