package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.TimedEvent;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The device behind an executor, on a driver that forgives nothing. Each test ends with nothing
 * leaked.
 */
class StrictDriverTest {
  private static final int OUT_OF_RESOURCES = -5;
  private static final Grid ONE = Grid.of(1);

  private static final Duration BRIEF = Duration.ofMillis(100);

  private Duration patience = DrainAtClose.PATIENCE;
  private FakeDriver fake;
  private OpenClDevice device;
  private WorkExecutor<ClCommand> executor;
  private ClProgram program;
  private ClBuffer cells;
  private FakeCommand gate;
  private boolean givesUp;

  private void start(FakeDriver.Callbacks mode) {
    fake = new FakeDriver(mode);
    device = fake.open(2, patience);
    executor = WorkExecutor.create(device);
    program = device.build("note");
    cells = device.allocate(64);
    gate = fake.newUserEvent();
  }

  private void start() {
    start(FakeDriver.Callbacks.PROMPT);
  }

  @AfterEach
  void nothingIsMisusedOrLeft() {
    executor.abort();
    fake.end(gate, QueueCalls.COMPLETE);
    assertThat(catchThrowable(device::close) != null).isEqualTo(givesUp);
    fake.verify();
  }

  @ParameterizedTest
  @EnumSource
  void workRunsWithNoLaterCallHoweverTheDriverCallsBack(FakeDriver.Callbacks mode) {
    start(mode);
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    IntStream.range(0, 50).forEach(i -> queue.enqueue(note(i)));
    Event end = queue.record();

    until(end::isComplete);
    assertThat(fake.notes).isEqualTo(IntStream.range(0, 50).boxed().toList());
    until(() -> fake.callbacksMade.get() > 0 == (mode != FakeDriver.Callbacks.NEVER));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoQueuesThatTakeTurnsOnABufferAreSynchronizedAsTheSpecificationAsks(boolean exclusive)
      throws Exception {
    start();
    List<SoftwareQueue<ClCommand>> queues =
        List.of(open("a", 0, exclusive), open("b", 1, exclusive));
    for (int i = 0; i < 400; i++) {
      queues.get(i % 2).waitFor(queues.get(1 - i % 2).record());
      queues.get(i % 2).enqueue(note(i));
    }
    executor.synchronize();

    assertThat(fake.notes).isEqualTo(IntStream.range(0, 400).boxed().toList());
  }

  @Test
  void aHostsSynchronizeOrdersTwoQueuesEvenIfTheNextCommandIsRefused() throws Exception {
    start();
    SoftwareQueue<ClCommand> first = executor.newQueue("first", 0);
    SoftwareQueue<ClCommand> second =
        executor
            .queue("second")
            .hardwareQueue(1)
            .errorPolicy(ErrorPolicy.reportTo(failure -> {}))
            .open();
    first.enqueue(note(1));
    first.synchronize();

    fake.objects.refuse("fill", 0, OUT_OF_RESOURCES);
    second.enqueue(cells.fill(0));
    second.enqueue(note(2));
    second.synchronize();
    assertThat(fake.notes).containsExactly(1, 2);
  }

  @Test
  void theFakeNoticesTwoQueuesThatAreNotSynchronized() {
    start();

    List<Long> events = new ArrayList<>();
    for (long queue : fake.objects.queues.keySet()) {
      events.add(fake.fill(queue, cells.handle(), 0, 4, new byte[4]));
      fake.flush(queue);
    }
    until(() -> fake.unended() == 0);
    events.forEach(event -> fake.objects.release(ObjectCalls.Type.EVENT, event));

    assertThat(fake.objects.breaches)
        .singleElement()
        .asString()
        .contains("no synchronization point");
    fake.objects.breaches.clear();
  }

  @Test
  void anExclusiveQueuesWaitIsInTheDriverBeforeItsSourceEnds() throws Exception {
    start();
    SoftwareQueue<ClCommand> source = executor.newQueue("source", 0);
    SoftwareQueue<ClCommand> waiter = open("waiter", 1, true);
    source.enqueue(fake.waitFor(gate));
    waiter.waitFor(source.record());
    waiter.enqueue(note(1));

    until(() -> fake.unended() == 4); // The gate and its marker, the barrier, and the launch.
    assertThat(fake.notes).isEmpty();
    fake.end(gate, QueueCalls.COMPLETE);
    waiter.synchronize();
    assertThat(fake.notes).containsExactly(1);
  }

  @Test
  void anErrorAtEnqueueFailsOneQueueAndNamesIt() throws Exception {
    start();
    SoftwareQueue<ClCommand> unlucky = executor.newQueue("unlucky", 0);
    SoftwareQueue<ClCommand> neighbour = executor.newQueue("neighbour", 0);
    SoftwareQueue<ClCommand> dependant = open("dependant", 1, true);
    fake.objects.refuse("launch", 1, OUT_OF_RESOURCES);
    unlucky.enqueueAll(List.of(note(1), note(2), note(3)));
    Timeline go = Timeline.create("go");
    dependant.waitFor(go.at(1));
    dependant.waitFor(unlucky.record());
    dependant.enqueue(note(5));
    go.signal(1);

    CommandFailedException failure =
        catchThrowableOfType(CommandFailedException.class, unlucky::synchronize);
    assertThat(failure.position()).isOne();
    assertThat(failure.getCause())
        .hasMessage(
            "CL_OUT_OF_RESOURCES (-5) from launch with grid [1], for command 'note' of queue 'unlucky', on hardware queue 0");
    assertThatThrownBy(dependant::synchronize).hasCause(failure.getCause());
    neighbour.enqueue(note(4));
    neighbour.synchronize();
    assertThat(fake.notes).containsExactly(1, 4);
    assertThat(executor.isHealthy()).isTrue();
  }

  @Test
  void aLenientQueueGoesOnAfterAnErrorAtEnqueue() {
    start();
    SoftwareQueue<ClCommand> queue =
        executor.queue("q").errorPolicy(ErrorPolicy.failAtBarrier()).open();
    fake.objects.refuse("setValue", 1, -51);
    queue.enqueueAll(List.of(note(1), note(2), note(3)));

    assertThatThrownBy(queue::synchronize).cause().hasMessageStartingWith("CL_INVALID_ARG_SIZE");
    assertThat(fake.notes).containsExactly(1, 3);
  }

  @Test
  void aNegativeStatusLosesTheDeviceThoughNothingCallsBackAndWhatFollowsSucceeds() {
    start(FakeDriver.Callbacks.NEVER);
    SoftwareQueue<ClCommand> queue = open("doomed", 0, true);
    SoftwareQueue<ClCommand> bystander = executor.newQueue("bystander", 1);
    queue.enqueueAll(List.of(fake.waitFor(gate), note(1)));
    Event end = queue.record();
    until(() -> fake.unended() == 3);
    fake.end(gate, OUT_OF_RESOURCES);

    assertThatThrownBy(end::synchronize)
        .cause()
        .hasMessage(
            "CL_OUT_OF_RESOURCES (-5) as the execution status, for command 'gate' of queue 'doomed', on hardware queue 0");
    assertThat(fake.notes).containsExactly(1);
    assertThatThrownBy(() -> executor.synchronize()).isInstanceOf(CommandFailedException.class);
    until(() -> catchThrowable(bystander::recordTimed) instanceof CommandFailedException);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flush", "status", "wait", "setCallback", "retain"})
  void anErrorThatBelongsToNoCommandLosesTheDeviceAndLeaksNothing(String call) {
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    ClCommand command = note(1);
    fake.objects.refuse(call, 0, -6);
    queue.enqueue(command);

    assertThatThrownBy(queue::synchronize).cause().hasMessageStartingWith("CL_OUT_OF_HOST_MEMORY");
    assertThat(executor.isHealthy()).isFalse();
  }

  @Test
  void aCallWhoseEndCannotBeMarkedLosesTheDevice() {
    patience = BRIEF;
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    fake.objects.refuse("mark", 0, OUT_OF_RESOURCES);
    queue.enqueue(ClCommand.call("mine", raw -> {}));

    until(() -> !executor.isHealthy());
    assertThat(executor.lossCause().orElseThrow())
        .hasMessageContainingAll("'mine'", "can never be known");
    givesUp = true;
  }

  @Test
  void aCallThatThrowsFailsOnlyOnceWhatItEnqueuedHasEnded() throws Exception {
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    AtomicReference<RawQueue> leaked = new AtomicReference<>();
    queue.enqueue(
        ClCommand.call(
            "half",
            raw -> {
              leaked.set(raw);
              raw.watch(fake.barrier(raw.handle(), gate.event));
              OpenClException.check(-30, "clEnqueueMine");
            }));
    Event end = queue.record();

    until(() -> fake.unended() == 2);
    assertThat(end.settled().isComplete()).isFalse();
    fake.end(gate, QueueCalls.COMPLETE);
    assertThatThrownBy(end::synchronize)
        .cause()
        .hasMessageContainingAll("CL_INVALID_VALUE", "clEnqueueMine", "'half'");
    assertThatIllegalStateException()
        .isThrownBy(leaked.get()::handle)
        .withMessageContaining("outside its call");
  }

  @Test
  void aCallMayNotBlockOnTheExecutor() {
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    queue.enqueue(ClCommand.call("blocking", raw -> executor.newQueue("inner", 0).close()));
    assertThatThrownBy(queue::synchronize)
        .cause()
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("refused");
  }

  @Test
  void whatIsClosedEarlyLivesUntilItsLastCommandHasRun() throws Exception {
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    ClCommand reused = note(1);
    queue.enqueue(fake.waitFor(gate));
    IntStream.range(0, 20).forEach(i -> queue.enqueue(reused)); // Most are not with the driver yet.
    cells.close();
    program.close();

    assertThatIllegalStateException()
        .isThrownBy(() -> queue.enqueue(reused))
        .withMessageContaining("is closed");
    assertThat(fake.objects.live()).contains(ObjectCalls.Type.BUFFER, ObjectCalls.Type.PROGRAM);
    fake.end(gate, QueueCalls.COMPLETE);
    queue.synchronize();
    assertThat(fake.notes).hasSize(20);
    assertOnlyTheContextIsLeft();
  }

  @Test
  void commandsThatAreCancelledOrRefusedLetGoOfWhatTheyUse() throws Exception {
    start();
    SoftwareQueue<ClCommand> queue = executor.queue("q").capacity(2).open();
    ClBuffer closed = device.allocate(4);
    ClCommand late = cells.copyTo(0, closed, 0, 4);
    closed.close();
    queue.waitFor(Timeline.create("never").at(1));
    assertThatIllegalStateException().isThrownBy(() -> queue.enqueue(late));
    queue.enqueue(note(1));
    assertThat(queue.tryEnqueue(note(2))).isFalse();
    cells.close();
    program.close();

    Event end = queue.record();
    queue.cancel();
    end.settled().synchronize();
    assertOnlyTheContextIsLeft();
  }

  @Test
  void hostMemoryIsKeptUntilItsCommandEndsAndNoLonger() throws Exception {
    start();
    SoftwareQueue<ClCommand> queue = open("q", 0, true);
    queue.enqueue(fake.waitFor(gate));
    List<WeakReference<ByteBuffer>> memory =
        List.of(
            enqueueWith(queue, cells::write),
            enqueueWith(queue, cells::read),
            enqueueWith(
                queue,
                host -> {
                  AtomicReference<ByteBuffer> once = new AtomicReference<>(host);
                  return ClCommand.call("own", raw -> raw.keepAlive(once.getAndSet(null)));
                }));
    until(() -> fake.unended() == 5);

    System.gc();
    assertThat(memory).noneMatch(reference -> reference.refersTo(null));
    fake.end(gate, QueueCalls.COMPLETE);
    queue.synchronize();
    collectUntil(() -> memory.stream().allMatch(reference -> reference.refersTo(null)));
  }

  @Test
  void afterAnAbortWorkSettlesOnlyOnceTheDriverHasEndedIt() throws Exception {
    start();
    SoftwareQueue<ClCommand> queue = open("q", 0, true);
    queue.enqueueAll(List.of(fake.waitFor(gate), note(1)));
    Event end = queue.record();
    until(() -> fake.unended() == 3);

    executor.abort();
    assertThat(end.isComplete()).isTrue();
    assertThat(end.settled().synchronize(Duration.ofMillis(50))).isFalse();
    fake.end(gate, QueueCalls.COMPLETE);
    end.settled().synchronize();
    assertThat(fake.notes).containsExactly(1);
  }

  @Test
  void afterAFailureACommandThatStaysQueuedNeverSettlesAndKeepsItsMemory() throws Exception {
    patience = BRIEF;
    start();
    SoftwareQueue<ClCommand> stuck = open("stuck", 0, true);
    stuck.enqueue(fake.waitFor(fake.newUserEvent()));
    WeakReference<ByteBuffer> memory = enqueueWith(stuck, cells::read);
    Event end = stuck.record();
    until(() -> fake.unended() == 3);
    fake.end(gate, OUT_OF_RESOURCES);
    executor.newQueue("failing", 1).enqueue(fake.waitFor(gate));

    until(() -> !executor.isHealthy());
    givesUp = true;
    assertThatIllegalStateException()
        .isThrownBy(device::close)
        .withMessageContainingAll("2 commands", "never free");
    assertThat(end.isComplete()).isTrue();
    assertThat(end.settled().synchronize(Duration.ofMillis(50))).isFalse();
    System.gc();
    assertThat(memory.refersTo(null)).isFalse();
  }

  @Test
  void aFailedCallSettlesOnlyOnceAllThatItWatchesHasEndedHoweverLongThatRuns() throws Exception {
    patience = BRIEF;
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    AtomicLong kernel = new AtomicLong();
    queue.enqueue(
        ClCommand.call(
            "mine",
            raw -> {
              kernel.set(fake.barrier(raw.handle(), gate.event));
              raw.watch(kernel.get());
            }));
    Event end = queue.record();
    until(() -> fake.unended() == 2);
    fake.setStatus(kernel.get(), QueueCalls.RUNNING);
    fake.setStatus(kernel.get() + 1, OUT_OF_RESOURCES);

    assertThatThrownBy(end::synchronize).isInstanceOf(CommandFailedException.class);
    assertThat(end.settled().synchronize(BRIEF.multipliedBy(3))).isFalse();
    fake.end(gate, QueueCalls.COMPLETE);
    end.settled().synchronize();
  }

  @Test
  void theDeviceRefusesToCloseInsideItsOwnCommand() {
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    queue.enqueue(ClCommand.call("closing", raw -> device.close()));

    assertThatThrownBy(queue::synchronize).cause().hasMessageContaining("refused inside a command");
    assertThat(executor.isHealthy()).isTrue();
  }

  @Test
  void aWaitForACommandThatHasFailedNeverReachesTheDriver() throws Exception {
    start();
    SoftwareQueue<ClCommand> source = open("source", 0, true);
    SoftwareQueue<ClCommand> waiter = open("waiter", 1, true);
    fake.launchesFail = true;
    // The gate keeps polls from the failure.
    source.enqueueAll(List.of(fake.waitFor(gate), note(1)));
    waiter.waitFor(source.record());

    assertThat(waiter.synchronize(Duration.ofMillis(50))).isFalse();
    assertThat(fake.unended()).isLessThanOrEqualTo(2);
    fake.end(gate, QueueCalls.COMPLETE);
    assertThatThrownBy(waiter::synchronize).cause().hasMessageContaining("queue 'source'");
  }

  @Test
  void closingTheDeviceUnderItsExecutorLosesIt() {
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    ClCommand command = note(1);
    device.close();

    assertThatIllegalStateException().isThrownBy(() -> queue.enqueue(command));
    assertThatIllegalStateException()
        .isThrownBy(() -> device.allocate(4))
        .withMessageContaining("is closed");
    assertThatThrownBy(() -> queue.recordTimed().synchronize())
        .cause()
        .hasMessageContaining("is closed");
  }

  @Test
  void aFailedBuildHasTheLogAsTextAndLeaksNothing() {
    start();
    program.close();
    fake.objects.refuse("build", 0, -11);

    assertThatThrownBy(() -> device.build("x", "-DA"))
        .hasMessageContainingAll(
            "CL_BUILD_PROGRAM_FAILURE", "'-DA'", "\n  line 1\n  \\u001b[31mline 2");
    assertThat(fake.objects.live()).doesNotContain(ObjectCalls.Type.PROGRAM);
  }

  @ParameterizedTest
  @EnumSource(names = {"INSIDE", "NEVER"})
  void aFailureThatAQueryHidesLosesTheDevice(FakeDriver.Callbacks mode) {
    start(mode);
    fake.queriesHideFailures = true;
    SoftwareQueue<ClCommand> queue = open("doomed", 0, true);
    queue.enqueueAll(List.of(fake.waitFor(gate), note(1)));
    until(() -> fake.unended() == 3);
    fake.end(gate, OUT_OF_RESOURCES);

    assertThatThrownBy(queue::synchronize)
        .cause()
        .hasMessageContainingAll(mode == FakeDriver.Callbacks.NEVER ? "(-14)" : "(-5)", "'gate'");
  }

  @Test
  void aFailureThatOnlyItsCallbackTellsOfLosesTheDeviceWithThatStatus() {
    start(FakeDriver.Callbacks.INSIDE);
    fake.queriesHideFailures = true;
    fake.waitsHideFailures = true;
    SoftwareQueue<ClCommand> queue = executor.newQueue("doomed", 0);
    fake.end(gate, OUT_OF_RESOURCES);
    queue.enqueue(
        new ClCommand(
            "doomed", issue -> issue.endWith(fake.barrier(issue.queue.handle, gate.event))));

    assertThatThrownBy(queue::synchronize).cause().hasMessageStartingWith("CL_OUT_OF_RESOURCES");
  }

  @Test
  void aBlockedDriverCallHoldsUpNoOtherHardwareQueueNoEarlierEventAndNoTimeout() throws Exception {
    start();
    Semaphore leave = new Semaphore(0);
    fake.insideWrite = leave::acquireUninterruptibly;
    SoftwareQueue<ClCommand> blocked = open("blocked", 0, true);
    blocked.enqueue(fake.waitFor(gate));
    Event earlier = blocked.record();
    until(() -> fake.unended() == 2);
    blocked.enqueue(cells.write(ByteBuffer.allocateDirect(4)));
    try {
      assertThat(blocked.synchronize(BRIEF)).isFalse();
      until(leave::hasQueuedThreads);
      SoftwareQueue<ClCommand> other = executor.newQueue("other", 1);
      other.enqueue(device.allocate(4).fill(0));
      until(other.record()::isComplete);
      fake.end(gate, QueueCalls.COMPLETE);
      earlier.synchronize();
    } finally {
      leave.release();
    }
    blocked.synchronize();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMarkerWithNoTimeFailsThatTimestampAlone(boolean givesZero) throws Exception {
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    if (givesZero) {
      fake.clock = nanos -> 0;
    } else {
      fake.objects.refuse("profile", 0, -7);
    }
    TimedEvent untimed = queue.recordTimed();
    untimed.synchronize();
    fake.clock = nanos -> nanos;
    queue.enqueue(note(1));
    TimedEvent timed = queue.recordTimed();
    timed.synchronize();

    assertThatIllegalStateException()
        .isThrownBy(untimed::timestamp)
        .havingCause()
        .withMessageStartingWith("CL_PROFILING_INFO_NOT_AVAILABLE");
    assertThat(timed.elapsedSince(timed)).isZero();
    assertThat(fake.notes).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.024, 0.95, 1.05, 41.67})
  void aClockAtTheWrongRateRefutesItsCorrelationThoughOneSampleIsPreciseEnough(double rate) {
    start();
    long origin = System.nanoTime();
    fake.clock = nanos -> 1 + (long) (rate * (nanos - origin));

    assertThatIllegalStateException()
        .isThrownBy(
            () -> executor.newQueue("q", 0).correlate(Duration.ofSeconds(10), Duration.ZERO))
        .withMessageContaining("drift bound");
  }

  @Test
  void anEmptyLaunchNeverReachesTheDriver() throws Exception {
    start();
    SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
    queue.enqueue(program.kernel("note").launch(Grid.of(8, 0).inGroupsOf(4, 4), cells, 1));
    queue.enqueue(note(2));
    queue.synchronize();

    assertThat(fake.notes).containsExactly(2);
  }

  @Test
  void whatIsDroppedWithoutACloseIsFreedOnceNoCommandCanUseItAndLoggedOnce() throws Exception {
    start();
    program.close();
    cells.close();
    List<String> logged = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger(OpenClDevice.class.getPackageName());
    log.setFilter(record -> !logged.add(record.getMessage()));
    try {
      List<ClCommand> kept = new ArrayList<>();
      kept.add(device.build("note").kernel("note").launch(ONE, device.allocate(4), 1));
      IntStream.range(0, 1000).forEach(i -> device.allocate(4));
      collectUntil(() -> Collections.frequency(fake.objects.live(), ObjectCalls.Type.BUFFER) == 1);

      SoftwareQueue<ClCommand> queue = executor.newQueue("q", 0);
      queue.enqueue(kept.remove(0));
      queue.synchronize();
      assertThat(fake.notes).containsExactly(1);
      collectUntil(() -> fake.objects.live().size() == 3);
      assertOnlyTheContextIsLeft();
      assertThat(logged)
          .singleElement()
          .asString()
          .contains("a buffer of 4 bytes", "without close()");
    } finally {
      log.setFilter(null);
    }
  }

  private static void collectUntil(Callable<Boolean> condition) {
    until(
        () -> {
          System.gc();
          return condition.call();
        });
  }

  private ClCommand note(int number) {
    return program.kernel("note").launch(ONE, cells, number);
  }

  private SoftwareQueue<ClCommand> open(String name, int hardwareQueue, boolean exclusive) {
    QueueBuilder<ClCommand> builder = executor.queue(name).hardwareQueue(hardwareQueue);
    return (exclusive ? builder.exclusive() : builder).open();
  }

  private void assertOnlyTheContextIsLeft() {
    assertThat(fake.objects.live()).containsOnly(ObjectCalls.Type.CONTEXT, ObjectCalls.Type.QUEUE);
  }

  private static WeakReference<ByteBuffer> enqueueWith(
      SoftwareQueue<ClCommand> queue, Function<ByteBuffer, ClCommand> command) {
    ByteBuffer host = ByteBuffer.allocateDirect(16);
    queue.enqueue(command.apply(host));
    return new WeakReference<>(host);
  }

  private static void until(Callable<Boolean> condition) {
    await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(condition);
  }
}
