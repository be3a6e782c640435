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
  /** More than a hardware queue is likely to hold, so that it refuses some or blocks. */
  private static final int FLOOD = 600;

  @SuppressWarnings("NullAway.Init") // JUnit calls startDevice first.
  private Trial<C> trial;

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
    trial = new Trial<>(requireNonNull(newFixture(), "newFixture() returned null"));
    trial.host.start();
  }

  @AfterEach
  final void closeDevice() {
    if (trial != null) {
      trial.end();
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
                trial.verdict.require(
                    !trial.declares(trait) || trial.declares(needed),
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
                        trial.verdict.require(
                            !trial.declares(trait) || !trial.declares(excluded),
                            "declares %s with %s",
                            trait,
                            excluded)));
    trial.verdict.throwIfBreached();
  }

  @Test
  final void everyHardwareQueueRunsEachCommandOnce() {
    int queues = trial.host.queues().size();
    int batches = Math.min(400, 10 * queues);
    for (int i = 0; i < batches; i++) {
      trial.submit(i % queues, trial.marks(3 * i, 3 * i + 3));
    }
    trial.expectAllToRun(3 * batches);
  }

  @Test
  final void commandsRunInTheOrderOffered() {
    assumeDeclared(Trait.IN_ORDER);
    trial.submitAndHold(0); // So that the device has several batches to choose from.
    for (int size = 1, first = 1; size <= 20; first += size++) {
      trial.submit(0, trial.marks(first, first + size));
    }
    trial.verdict.watch();
    trial.release();
    trial.expectAllToRun(211);
    trial.expectOrder();
  }

  @Test
  final void aBatchCompletesOnlyWhenItsCommandsHave() {
    trial.submitAndHold(0);
    trial.verdict.watch();
    trial.release();
    trial.expectAllToRun(1);
  }

  @Test
  final void aBatchCompletesThoughTheVeryNextCommandNeverEnds() {
    CheckedBatch<C> first = trial.prepare(0, trial.marks(0, 1), 1, null);
    if (!trial.declares(Trait.IN_ORDER)) { // Or it might rightly begin with the holding command.
      trial.host.queue(0).wake();
      trial.verdict.await("run command 0", () -> trial.ran().contains(0));
    }
    trial.submit(
        0, Stream.concat(Stream.of(trial.hold()), trial.marks(1, FLOOD).stream()).toList());
    trial.awaitCompleted(first);
  }

  @Test
  final void aBatchThatGivesLessThanItsSizeStillCompletes() {
    trial.submit(0, List.of(), 0, null);
    trial.submit(0, List.of(), 3, null);
    trial.submit(0, trial.marks(0, 2), 5, null);
    trial.expectAllToRun(2);
  }

  @Test
  final void aFullHardwareQueueLosesNothingAndBlocksOnlyIfDeclared() {
    trial.submitAndHold(0);
    IntStream.rangeClosed(1, FLOOD).forEach(i -> trial.submit(0, trial.marks(i, i + 1)));
    if (!trial.declares(Trait.SUBMIT_MAY_BLOCK) && !trial.declares(Trait.RUNS_INLINE)) {
      trial.verdict.await(
          "return from offer and flush, as it must without SUBMIT_MAY_BLOCK,",
          trial.host.queue(0)::hasOfferedAll);
    }
    trial.verdict.watch();
    trial.release();
    trial.expectAllToRun(FLOOD + 1);
    trial.expectOrder();
  }

  @Test
  final void aStuckHardwareQueueLeavesTheOthersFree() {
    assumeTwoQueues();
    trial.submitAndHold(0);
    trial.awaitCompleted(trial.submit(1, trial.marks(1, 4)));
  }

  @Test
  final void aFaultFailsItsCommandOrLosesTheDevice() {
    CheckedBatch<C> faulty = trial.submit(0, List.of(trial.mark(0), trial.fault(), trial.mark(1)));
    CheckedBatch<C> next = trial.submit(0, trial.marks(2, 4));
    trial.verdict.await(
        "report the fault and go on, or report itself lost,",
        () -> trial.host.isLost() || (faulty.isCompleted() && next.isCompleted()));
  }

  @Test
  final void aDeviceWaitHoldsItsQueueUntilItsSignal() {
    assumeDeclared(Trait.DEVICE_WAITS);
    assumeTwoQueues();
    CheckedBatch<C> source = trial.submitAndHold(0);
    CheckedBatch<C> wait = trial.submit(1, List.of(), 0, trial.signalOf(source));
    trial.submit(1, trial.marks(1, 2));
    trial.verdict.watch();
    trial.verdict.require(
        !wait.isCompleted() && !trial.ran().contains(1), "passed a wait before its signal");
    trial.release();
    trial.expectAllToRun(2);
  }

  @Test
  final void aDeviceWaitForACompletedBatchIsMetAtOnce() {
    assumeDeclared(Trait.DEVICE_WAITS);
    assumeTwoQueues();
    CheckedBatch<C> source = trial.submit(0, trial.marks(1, 2));
    trial.submitAndHold(0); // A wait for the whole hardware queue would now never end.
    trial.awaitCompleted(source);
    trial.awaitCompleted(trial.submit(1, List.of(), 0, trial.signalOf(source)));
  }

  @Test
  final void aSignalsFailureIsReportedBeforeItsWaitCompletes() {
    assumeDeclared(Trait.DEVICE_WAITS);
    assumeDeclared(Trait.CAN_SKIP);
    assumeTwoQueues();
    CheckedBatch<C> source = trial.submit(0, List.of(trial.hold(), trial.fault()));
    CheckedBatch<C> wait = trial.submit(1, List.of(), 0, trial.signalOf(source));
    trial.verdict.watch();
    trial.release();
    trial.verdict.await("complete " + wait, () -> wait.isCompleted() || trial.host.isLost());
  }

  @Test
  final void aCommandThatIsNotDueHoldsUpNeitherConsumptionNorLaterBatches() {
    assumeDeclared(Trait.TIMED);
    CheckedBatch<C> held = trial.submitAndHold(0);
    trial.verdict.await("consume " + held, held::isConsumed);
    trial.awaitCompleted(trial.submit(0, trial.marks(1, 4)));
  }

  @Test
  final void aTimestampIsTakenBetweenTheBatchesAroundIt() {
    assumeDeclared(Trait.IN_ORDER);
    assumeClock();
    CheckedBatch<C> first = trial.submitTimestamp(0);
    trial.submitAndHold(0);
    long holding = System.nanoTime();
    CheckedBatch<C> second = trial.submitTimestamp(0);
    trial.verdict.watch();
    long released = System.nanoTime();
    trial.release();
    trial.expectAllToRun(1);
    trial.expectOneClock(
        clock -> {
          first.addReadingsTo(clock, Long.MIN_VALUE, holding);
          second.addReadingsTo(clock, released, Long.MAX_VALUE);
        });
    trial.verdict.require(
        first.readings().get(0) <= second.readings().get(0), "has a clock that runs backwards");
    trial.verdict.throwIfBreached();
  }

  @Test
  final void allHardwareQueuesReportTimesOnOneClock() {
    assumeClock();
    int queues = Math.min(8, trial.host.queues().size());
    List<CheckedBatch<C>> batches = new ArrayList<>();
    for (int i = 0; i < 4 * queues; i++) {
      batches.add(trial.submit(i % queues, trial.marks(2 * i, 2 * i + 2)));
      if (trial.declares(Trait.IN_ORDER)) {
        batches.add(trial.submitTimestamp(i % queues));
      }
      batches.forEach(trial::awaitCompleted);
    }
    trial.expectOneClock(
        clock ->
            batches.forEach(batch -> batch.addReadingsTo(clock, Long.MIN_VALUE, Long.MAX_VALUE)));
  }

  @Test
  final void aDeviceThatIsNotInOrderLetsTheHostReadItsClock() {
    assumeClock();
    assumeFalse(trial.declares(Trait.IN_ORDER), "the device stamps batches instead");
    long before = trial.readClock();
    trial.expectOneClock(
        clock -> {
          for (int i = 0; i < 2; i++) {
            trial.verdict.watch();
            long asked = System.nanoTime();
            Timestamp reading = clock.domain().at(trial.readClock());
            clock.add(asked, reading, System.nanoTime());
          }
        });
    trial.awaitCompleted(trial.submit(0, trial.marks(0, 1)));
    closeAndWait();
    trial.verdict.require(trial.readClock() >= before, "has a clock that runs backwards");
    trial.verdict.throwIfBreached();
  }

  @Test
  final void anyThreadMayOffer() {
    assumeDeclared(Trait.CALLER_DISPATCH);
    CheckedQueue<C> queue = trial.host.queue(0);
    queue.keepWorkerOut();
    for (int i = 0; i < 10; i++) {
      CheckedBatch<C> batch = trial.prepare(0, trial.marks(i, i + 1), 1, null);
      trial.host.newThread("caller-" + i, queue::dispatch).start();
      trial.awaitCompleted(batch);
    }
    trial.expectAllToRun(10);
  }

  @Test
  final void aPollDoesNotWaitForARunningCommand() {
    assumeFalse(trial.declares(Trait.RUNS_INLINE), "the device is never polled");
    trial.submitAndHold(0);
    trial.verdict.await("return from poll()", trial.host.queue(0).polling.ping());
  }

  @Test
  final void anIdleDeviceAsksForNoPolls() {
    trial.awaitCompleted(trial.submit(0, trial.marks(0, 1)));
    trial.verdict.await(
        "stop asking for polls",
        () -> trial.host.queues().stream().allMatch(queue -> queue.polling.isAtRest()));
  }

  @Test
  final void abortReturnsAtOnceAndNothingRunsAfterClose() {
    trial.awaitHolding(trial.submit(0, List.of(trial.mark(0), trial.hold(), trial.mark(1))));
    trial.verdict.await("return from abort()", trial.host.abort());
    trial.host.beginClosing();
    trial.verdict.watch();
    if (trial.host.isClosed()) { // The abort may have ended the holding command.
      List<Integer> atClose = trial.ran();
      trial.release();
      trial.verdict.watch();
      trial.verdict.require(
          trial.ran().equals(atClose), "ran a command after close() had returned");
    }
  }

  @Test
  final void abortMayComeAfterClose() {
    trial.awaitCompleted(trial.submit(0, trial.marks(0, 1)));
    closeAndWait();
    trial.verdict.await("return from abort()", trial.host.abort());
  }

  private void closeAndWait() {
    trial.host.beginClosing();
    trial.verdict.await("return from close()", trial.host::isClosed);
  }

  private void assumeDeclared(Trait trait) {
    assumeTrue(trial.declares(trait), "the device does not declare " + trait);
  }

  private void assumeClock() {
    assumeTrue(trial.host.clock != null, "the device has no clock that all its queues can read");
  }

  private void assumeTwoQueues() {
    assumeTrue(trial.host.queues().size() >= 2, "the device has one hardware queue");
  }
}
