package dev.fenceline.device.kit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The contract of {@link dev.fenceline.device.Device}, as JUnit tests. Each test gets a new device,
 * and the kit plays the executor. Every use of a batch is checked as it happens, and after every
 * test the device must close and end its threads. A test of a trait that the device does not
 * declare is skipped.
 *
 * <pre>{@code
 * class MyDeviceTest extends DeviceConformance<Runnable> {
 *   protected Fixture<Runnable> newFixture() {
 *     return Fixture.ofRunnables(new MyDevice(2));
 *   }
 * }
 * }</pre>
 *
 * <p>A later release may add tests of the same contract.
 *
 * @param <C> the device's command type
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
public abstract class DeviceConformance<C> {
  /** This is more than a hardware queue is likely to hold, so that it refuses some or blocks. */
  private static final int FLOOD = 600;

  @SuppressWarnings("NullAway.Init") // JUnit calls startDevice first.
  private DeviceUnderTest<C> subject;

  /** JUnit makes an instance for each test. */
  protected DeviceConformance() {}

  /**
   * Makes a new device and its commands, for one test.
   *
   * @return the fixture
   */
  protected abstract Fixture<C> newFixture();

  @BeforeEach
  final void startDevice() {
    subject = new DeviceUnderTest<>(requireNonNull(newFixture(), "newFixture() returned null"));
    subject.host.start();
  }

  @AfterEach
  final void closeDevice() {
    if (subject != null) {
      subject.end();
    }
  }

  @Test
  final void itsTraitsAgree() {
    Map.of(
            Trait.DEVICE_WAITS,
            Trait.IN_ORDER,
            Trait.CAN_SKIP,
            Trait.IN_ORDER,
            Trait.RUNS_INLINE,
            Trait.IN_ORDER,
            Trait.STEPPED,
            Trait.TIMED)
        .forEach(
            (trait, needed) ->
                subject.violations.require(
                    !subject.declares(trait) || subject.declares(needed),
                    "declares %s without %s",
                    trait,
                    needed));
    Map.of(
            Trait.SUBMIT_MAY_BLOCK, List.of(Trait.CALLER_DISPATCH),
            Trait.TIMED, List.of(Trait.IN_ORDER, Trait.SUBMIT_MAY_BLOCK),
            Trait.RUNS_INLINE,
                List.of(Trait.CALLER_DISPATCH, Trait.SUBMIT_MAY_BLOCK, Trait.DEVICE_WAITS))
        .forEach(
            (trait, others) ->
                others.forEach(
                    excluded ->
                        subject.violations.require(
                            !subject.declares(trait) || !subject.declares(excluded),
                            "declares %s with %s",
                            trait,
                            excluded)));
    subject.violations.throwIfBreached();
  }

  @Test
  final void everyHardwareQueueRunsEachCommandOnce() {
    int queues = subject.host.queues().size();
    int batches = Math.min(400, 10 * queues);
    for (int i = 0; i < batches; i++) {
      subject.submit(i % queues, subject.marks(3 * i, 3 * i + 3));
    }
    subject.expectAllToRun(3 * batches);
  }

  @Test
  final void commandsRunInTheOrderOffered() {
    assumeDeclared(Trait.IN_ORDER);
    subject.submitAndHold(0); // The device then has several batches to choose from.
    for (int size = 1, first = 1; size <= 20; first += size++) {
      subject.submit(0, subject.marks(first, first + size));
    }
    subject.violations.watch();
    subject.release();
    subject.expectAllToRun(211);
    subject.expectOrder();
  }

  @Test
  final void aBatchCompletesOnlyWhenItsCommandsHave() {
    subject.submitAndHold(0);
    subject.violations.watch();
    subject.release();
    subject.expectAllToRun(1);
  }

  @Test
  final void aBatchCompletesThoughTheVeryNextCommandNeverEnds() {
    CheckedBatch<C> first = subject.prepare(0, subject.marks(0, 1), 1, null);
    if (!subject.declares(
        Trait.IN_ORDER)) { // Otherwise the device might rightly begin with the holding command.
      subject.host.queue(0).wake();
      subject.violations.await("run command 0", () -> subject.ran().contains(0));
    }
    subject.submit(
        0, Stream.concat(Stream.of(subject.hold()), subject.marks(1, FLOOD).stream()).toList());
    subject.awaitCompleted(first);
  }

  @Test
  final void aBatchThatGivesLessThanItsSizeStillCompletes() {
    subject.submit(0, List.of(), 0, null);
    subject.submit(0, List.of(), 3, null);
    subject.submit(0, subject.marks(0, 2), 5, null);
    subject.expectAllToRun(2);
  }

  @Test
  final void aFullHardwareQueueLosesNothingAndBlocksOnlyIfDeclared() {
    subject.submitAndHold(0);
    IntStream.rangeClosed(1, FLOOD).forEach(i -> subject.submit(0, subject.marks(i, i + 1)));
    if (!subject.declares(Trait.SUBMIT_MAY_BLOCK) && !subject.declares(Trait.RUNS_INLINE)) {
      subject.violations.await(
          "return from offer and flush, as it must without SUBMIT_MAY_BLOCK,",
          subject.host.queue(0)::hasOfferedAll);
    }
    subject.violations.watch();
    subject.release();
    subject.expectAllToRun(FLOOD + 1);
    subject.expectOrder();
  }

  @Test
  final void aStuckHardwareQueueLeavesTheOthersFree() {
    assumeTwoQueues();
    subject.submitAndHold(0);
    subject.awaitCompleted(subject.submit(1, subject.marks(1, 4)));
  }

  @Test
  final void aFaultFailsItsCommandOrLosesTheDevice() {
    CheckedBatch<C> faulty =
        subject.submit(0, List.of(subject.mark(0), subject.fault(), subject.mark(1)));
    CheckedBatch<C> next = subject.submit(0, subject.marks(2, 4));
    subject.violations.await(
        "report the fault and go on, or report itself lost,",
        () -> subject.host.isLost() || (faulty.isCompleted() && next.isCompleted()));
  }

  @Test
  final void aDeviceWaitHoldsItsQueueUntilItsSignal() {
    assumeDeclared(Trait.DEVICE_WAITS);
    assumeTwoQueues();
    CheckedBatch<C> source = subject.submitAndHold(0);
    CheckedBatch<C> wait = subject.submit(1, List.of(), 0, subject.signalOf(source));
    subject.submit(1, subject.marks(1, 2));
    subject.violations.watch();
    subject.violations.require(
        !wait.isCompleted() && !subject.ran().contains(1), "passed a wait before its signal");
    subject.release();
    subject.expectAllToRun(2);
  }

  @Test
  final void aDeviceWaitForACompletedBatchIsMetAtOnce() {
    assumeDeclared(Trait.DEVICE_WAITS);
    assumeTwoQueues();
    CheckedBatch<C> source = subject.submit(0, subject.marks(1, 2));
    subject.submitAndHold(0); // A wait for the whole hardware queue would now never end.
    subject.awaitCompleted(source);
    subject.awaitCompleted(subject.submit(1, List.of(), 0, subject.signalOf(source)));
  }

  @Test
  final void aSignalsFailureIsReportedBeforeItsWaitCompletes() {
    assumeDeclared(Trait.DEVICE_WAITS);
    assumeDeclared(Trait.CAN_SKIP);
    assumeTwoQueues();
    CheckedBatch<C> source = subject.submit(0, List.of(subject.hold(), subject.fault()));
    CheckedBatch<C> wait = subject.submit(1, List.of(), 0, subject.signalOf(source));
    subject.violations.watch();
    subject.release();
    subject.violations.await("complete " + wait, () -> wait.isCompleted() || subject.host.isLost());
  }

  @Test
  final void aCommandThatIsNotDueHoldsUpNeitherConsumptionNorLaterBatches() {
    assumeDeclared(Trait.TIMED);
    CheckedBatch<C> held = subject.submitAndHold(0);
    subject.violations.await("consume " + held, held::isConsumed);
    subject.awaitCompleted(subject.submit(0, subject.marks(1, 4)));
  }

  @Test
  final void aTimestampIsTakenBetweenTheBatchesAroundIt() {
    assumeDeclared(Trait.IN_ORDER);
    assumeClock();
    CheckedBatch<C> first = subject.submitTimestamp(0);
    subject.submitAndHold(0);
    long holding = System.nanoTime();
    CheckedBatch<C> second = subject.submitTimestamp(0);
    subject.violations.watch();
    long released = System.nanoTime();
    subject.release();
    subject.expectAllToRun(1);
    subject.expectOneClock(
        clock -> {
          first.addReadingsTo(clock, Long.MIN_VALUE, holding);
          second.addReadingsTo(clock, released, Long.MAX_VALUE);
        });
    subject.violations.require(
        first.readings().get(0) <= second.readings().get(0), "has a clock that runs backwards");
    subject.violations.throwIfBreached();
  }

  @Test
  final void allHardwareQueuesReportTimesOnOneClock() {
    assumeClock();
    int queues = Math.min(8, subject.host.queues().size());
    List<CheckedBatch<C>> batches = new ArrayList<>();
    for (int i = 0; i < 4 * queues; i++) {
      batches.add(subject.submit(i % queues, subject.marks(2 * i, 2 * i + 2)));
      if (subject.declares(Trait.IN_ORDER)) {
        batches.add(subject.submitTimestamp(i % queues));
      }
      batches.forEach(subject::awaitCompleted);
    }
    subject.expectOneClock(
        clock ->
            batches.forEach(batch -> batch.addReadingsTo(clock, Long.MIN_VALUE, Long.MAX_VALUE)));
  }

  @Test
  final void aDeviceThatIsNotInOrderLetsTheHostReadItsClock() {
    assumeClock();
    assumeFalse(subject.declares(Trait.IN_ORDER), "the device stamps batches instead");
    long before = subject.readClock();
    subject.expectOneClock(
        clock -> {
          for (int i = 0; i < 2; i++) {
            subject.violations.watch();
            long asked = System.nanoTime();
            Timestamp reading = clock.domain().at(subject.readClock());
            clock.add(asked, reading, System.nanoTime());
          }
        });
    subject.awaitCompleted(subject.submit(0, subject.marks(0, 1)));
    closeAndWait();
    subject.violations.require(subject.readClock() >= before, "has a clock that runs backwards");
    subject.violations.throwIfBreached();
  }

  @Test
  final void anyThreadMayOffer() {
    assumeDeclared(Trait.CALLER_DISPATCH);
    CheckedQueue<C> queue = subject.host.queue(0);
    queue.keepWorkerOut();
    for (int i = 0; i < 10; i++) {
      CheckedBatch<C> batch = subject.prepare(0, subject.marks(i, i + 1), 1, null);
      subject.host.newThread("caller-" + i, queue::dispatch).start();
      subject.awaitCompleted(batch);
    }
    subject.expectAllToRun(10);
  }

  @Test
  final void aPollDoesNotWaitForARunningCommand() {
    assumeFalse(subject.declares(Trait.RUNS_INLINE), "the device is never polled");
    subject.submitAndHold(0);
    subject.violations.await("return from poll()", subject.host.queue(0).polling.ping());
  }

  @Test
  final void anIdleDeviceAsksForNoPolls() {
    subject.awaitCompleted(subject.submit(0, subject.marks(0, 1)));
    subject.violations.await(
        "stop asking for polls",
        () -> subject.host.queues().stream().allMatch(queue -> queue.polling.isAtRest()));
  }

  @Test
  final void abortReturnsAtOnceAndNothingRunsAfterClose() {
    subject.awaitHolding(
        subject.submit(0, List.of(subject.mark(0), subject.hold(), subject.mark(1))));
    subject.violations.await("return from abort()", subject.host.abort());
    subject.host.beginClosing();
    subject.violations.watch();
    if (subject.host.isClosed()) { // The abort may have ended the holding command.
      List<Integer> atClose = subject.ran();
      subject.release();
      subject.violations.watch();
      subject.violations.require(
          subject.ran().equals(atClose), "ran a command after close() had returned");
    }
  }

  @Test
  final void abortMayComeAfterClose() {
    subject.awaitCompleted(subject.submit(0, subject.marks(0, 1)));
    closeAndWait();
    subject.violations.await("return from abort()", subject.host.abort());
  }

  private void closeAndWait() {
    subject.host.beginClosing();
    subject.violations.await("return from close()", subject.host::isClosed);
  }

  private void assumeDeclared(Trait trait) {
    assumeTrue(subject.declares(trait), "the device does not declare " + trait);
  }

  private void assumeClock() {
    assumeTrue(subject.host.clock != null, "the device has no clock that all its queues can read");
  }

  private void assumeTwoQueues() {
    assumeTrue(subject.host.queues().size() >= 2, "the device has one hardware queue");
  }
}
