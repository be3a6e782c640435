package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.Priority;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.rig.SteppedQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one dispatch gives a device that takes work ahead. */
class DriverFeederTest {
  private final SteppedExecutor<String> rig =
      SteppedExecutor.ofLabels(2, Trait.IN_ORDER, Trait.CAN_SKIP, Trait.DEVICE_WAITS);
  private final SteppedQueue<String> hardware = rig.hardware(0);
  private final Worker worker = rig.engine.workerFor(0);
  private final SoftwareQueue<String> queue = open("q");

  @Test
  void aCommandThatFollowsAnotherNeedNotWaitForThatToReturn() {
    queue.enqueue("first");
    rig.answerSignals();

    queue.enqueue("second");
    rig.answerSignals();

    assertThat(hardware.commandsHeld()).isEqualTo(2);
  }

  @Test
  void fencesInTheOppositeOrderOfTheTurnsAreAllServedInOneDispatch() {
    List<SoftwareQueue<String>> queues = Stream.of("a", "b", "c", "d").map(this::open).toList();
    queues.forEach(each -> each.enqueue(each.name()));
    for (int i = queues.size() - 1; i >= 0; i--) {
      queues.get(i).fence();
    }

    worker.step();

    assertThat(hardware.commandsHeld()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeviceThatIsFullIsAskedOnlyOnceInADispatch(boolean isNormalDue) {
    for (String name : List.of("a", "b")) {
      open(name).enqueue(name);
      rig.executor.queue(name).hardwareQueue(0).priority(Priority.HIGH).open().enqueue(name);
    }
    if (isNormalDue) {
      rig.engine.dispatcher(0).scheduler.quota.makeNormalDue();
    }

    assertThat(offersToAFullDevice()).isOne();
  }

  @Test
  void aWaitThatItRefusesEndsTheDispatchToo() {
    queue.enqueue("source");
    rig.dispatch();
    SoftwareQueue<String> waiter = open("waiter");
    waiter.waitFor(queue.record());
    waiter.enqueue("dependant");
    open("behind").enqueue("behind");

    assertThat(offersToAFullDevice()).isOne();
  }

  @Test
  void aWaitAndTheCommandBehindItGoTogether() {
    SoftwareQueue<String> waiter = open("waiter");
    queue.enqueue("source");
    waiter.waitFor(queue.record());
    waiter.enqueue("dependant");

    worker.step();

    assertThat(hardware.batches).map(Batch::size).containsExactly(1, 0, 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWaitThatAnEventCanEndAtStaysInSoftware(boolean isRecorded) {
    SoftwareQueue<String> waiter = open("waiter");
    queue.enqueue("source");
    waiter.waitFor(queue.record());
    rig.engine.dispatcher(0).token.takeOrMark(); // So that one turn finds the command too.
    if (isRecorded) {
      waiter.record();
    } else {
      waiter.waitFor(Timeline.create("never").at(1));
    }
    waiter.enqueue("dependant");
    rig.engine.dispatcher(0).release(false);

    rig.dispatch();

    assertThat(hardware.batches).hasSize(1);
  }

  @Test
  void soDoesAWaitForABatchThatWentBeforeAnyQueueWasExclusive() {
    queue.enqueue("source");
    rig.dispatch();
    SoftwareQueue<String> waiter = openExclusive();
    waiter.waitFor(queue.record());
    waiter.enqueue("dependant");

    rig.dispatch();
    assertThat(rig.hardware(1).batches).isEmpty();
    rig.runDry();

    assertThat(rig.device.ran).containsExactly("source", "dependant");
  }

  @Test
  void aWaitOnTheDeviceThatIsCancelledLeavesNoWaiterOnItsSource() {
    SoftwareQueue<String> waiter = openExclusive();
    queue.enqueue("source");
    waiter.waitFor(queue.record());
    rig.dispatch();
    assertThat(rig.hardware(1).batches).hasSize(1);

    waiter.cancel();

    assertThat(ExecutorInternals.waitersOn(queue)).isZero();
  }

  @Test
  void theWatchdogCannotFailASourceWhoseDependantTheDeviceHasLetGo() {
    SoftwareQueue<String> waiter = open("waiter");
    queue.enqueue("source");
    Event source = queue.record();
    waiter.waitFor(source);
    waiter.enqueue("dependant");
    rig.dispatch();
    Batch<String> returnedLate = hardware.begin();
    hardware.runNext();

    ExecutorInternals.failAsStalled(queue, 0, new Error("too late"));
    hardware.complete(returnedLate);

    assertThat(Status.of(source)).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void anExclusiveQueuesBatchesGrowWithWhatTheDeviceHasUpToHalfOfItsLimit() {
    SteppedExecutor.fill(
        rig.executor.queue("backlog").hardwareQueue(1).exclusive().maxInFlight(8).open(), 80);

    rig.dispatch();

    assertThat(rig.hardware(1).batches)
        .map(Batch::size)
        .startsWith(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3)
        .contains(4)
        .allMatch(size -> size <= 4);
  }

  @Test
  void aBatchIsTimedFromItsOfferOrTheReturnBeforeItWhicheverIsLater() {
    rig.advance(1_000_000_000);
    SteppedExecutor.fill(queue, 1000);
    assertThat(rig.runAll(1_000)).isEqualTo(100);

    rig.advance(900_000);
    queue.enqueue("after a pause");
    rig.runAll(1_000);
    SteppedExecutor.fill(queue, 1000);
    rig.dispatch();

    assertThat(hardware.commandsHeld()).isEqualTo(100);
  }

  @Test
  void whatAPollFindsIsSettledOnceThatPollHasEnded() {
    SteppedExecutor<Runnable> driver = Race.stepped(DeviceKind.BLOCKING, 1);
    SoftwareQueue<Runnable> own = driver.executor.newQueue("own");
    own.enqueue(() -> {});
    Event event = own.record();
    driver.dispatch();
    List<Boolean> wasComplete = new ArrayList<>();
    driver.hardware(0).onPoll =
        () -> {
          if (driver.hardware(0).tryRunNext()) {
            wasComplete.add(event.isComplete());
          }
          return Dispatcher.NEVER;
        };

    driver.device.host.wake(0);
    driver.dispatch();

    assertThat(wasComplete).containsExactly(false);
    assertThat(event.isComplete()).isTrue();
  }

  private int offersToAFullDevice() {
    AtomicInteger offers = new AtomicInteger();
    hardware.room = 0;
    hardware.onOffer = offers::incrementAndGet;
    worker.step();
    return offers.get();
  }

  private SoftwareQueue<String> open(String name) {
    return rig.executor.newQueue(name, 0);
  }

  private SoftwareQueue<String> openExclusive() {
    return rig.executor.queue("exclusive").hardwareQueue(1).exclusive().open();
  }
}
