package dev.fenceline.device.kit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import dev.fenceline.device.clock.Correlation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One test's device, with the helpers that the tests use. Only the test's thread may call them. */
final class DeviceUnderTest<C> {
  final Violations violations;
  final CheckedHost<C> host;

  private final Fixture<C> fixture;
  private final List<CheckedBatch<C>> batches = new ArrayList<>();

  /** Set before the fixture's release, and read by device threads. */
  private volatile boolean released;

  DeviceUnderTest(Fixture<C> fixture) {
    this.fixture = fixture;
    this.violations = new Violations(fixture);
    this.host = new CheckedHost<>(fixture.device(), violations);
  }

  boolean declares(Trait trait) {
    return host.traits.contains(trait);
  }

  TestCommand<C> mark(int number) {
    return new TestCommand<>(
        "command " + number,
        fixture.marking(number),
        false,
        () -> fixture.marks().contains(number));
  }

  List<TestCommand<C>> marks(int first, int end) {
    return IntStream.range(first, end).mapToObj(this::mark).toList();
  }

  TestCommand<C> hold() {
    return new TestCommand<>("the holding command", fixture.holding(), false, () -> released);
  }

  TestCommand<C> fault() {
    host.expectFault();
    return new TestCommand<>("the failing command", fixture.failing(), true, () -> false);
  }

  void release() {
    released = true;
    fixture.release();
  }

  List<Integer> ran() {
    return fixture.marks();
  }

  /** Makes a batch, and leaves it to the test to have it offered. */
  CheckedBatch<C> prepare(
      int queue, List<TestCommand<C>> testCommands, int size, @Nullable Signal awaited) {
    Custodian<C> custodian = host.custodian;
    if (custodian != null) {
      testCommands.forEach(testCommand -> custodian.hold(testCommand.command()));
    }
    CheckedBatch<C> batch = host.queue(queue).add(testCommands, size, awaited);
    batches.add(batch);
    return batch;
  }

  CheckedBatch<C> submit(int queue, List<TestCommand<C>> testCommands) {
    return submit(queue, testCommands, testCommands.size(), null);
  }

  CheckedBatch<C> submit(
      int queue, List<TestCommand<C>> testCommands, int size, @Nullable Signal awaited) {
    CheckedBatch<C> batch = prepare(queue, testCommands, size, awaited);
    host.queue(queue).wake();
    return batch;
  }

  CheckedBatch<C> submitTimestamp(int queue) {
    CheckedBatch<C> batch = host.queue(queue).addTimestamp();
    batches.add(batch);
    host.queue(queue).wake();
    return batch;
  }

  /**
   * Requires that the readings fit one clock that keeps to its drift bound, if that follows real
   * time.
   */
  void expectOneClock(Consumer<Correlation> readings) {
    ClockDomain clock = requireNonNull(host.clock);
    try {
      if (clock.driftBoundPpm().isPresent()) {
        readings.accept(Correlation.of(clock));
      }
    } catch (IllegalStateException unfit) {
      violations.breach("the device read its clock at the wrong time, or states it wrongly", unfit);
    }
    violations.throwIfBreached();
  }

  long readClock() {
    return fixture.device().readClock();
  }

  /** Submits command 0 and the holding command, and returns once the device has got that far. */
  CheckedBatch<C> submitAndHold(int queue) {
    CheckedBatch<C> batch = submit(queue, List.of(mark(0), hold()));
    awaitHolding(batch);
    return batch;
  }

  /**
   * For a batch that begins with command 0 and the holding command, in an order of the device's.
   */
  void awaitHolding(CheckedBatch<C> batch) {
    violations.await(
        "come to the holding command",
        () -> batch.taken() >= 2 && (!declares(Trait.IN_ORDER) || ran().contains(0)));
  }

  /** Returns the signal of a batch, once it may be awaited. A device may block until it has run. */
  Signal signalOf(CheckedBatch<C> source) {
    Signal signal = source.signal();
    BooleanSupplier flushed = () -> host.queue(signal.hardwareQueue()).hasFlushed(signal);
    if (declares(Trait.SUBMIT_MAY_BLOCK) && !source.isCompleted()) {
      assumeTrue(
          violations.holdsWithin(fixture.patience().dividedBy(5), flushed),
          "the device blocks until a batch has run, so a wait is always met");
    }
    violations.await("accept " + source, flushed);
    return signal;
  }

  void awaitCompleted(CheckedBatch<C> batch) {
    violations.await("complete " + batch, batch::isCompleted);
  }

  /** Waits for every batch, and requires that the commands from 0 up to a count ran once each. */
  void expectAllToRun(int count) {
    batches.forEach(this::awaitCompleted);
    List<Integer> ran = ran();
    violations.require(
        ran.stream().sorted().toList().equals(IntStream.range(0, count).boxed().toList()),
        "did not run each of the commands 0 to %d once: it ran %s",
        count - 1,
        ran);
    violations.throwIfBreached();
  }

  /** Requires that the commands ran in the order of their numbers, if the device promises that. */
  void expectOrder() {
    List<Integer> ran = ran();
    for (int i = 1; i < ran.size() && declares(Trait.IN_ORDER); i++) {
      violations.require(
          ran.get(i - 1) < ran.get(i),
          "declares IN_ORDER, but reordered: it ran command %d before command %d",
          ran.get(i - 1),
          ran.get(i));
    }
    violations.throwIfBreached();
  }

  /** Closes the device as an executor would, and requires that its threads end. */
  void end() {
    try (fixture) {
      if (host.isLost() || !batches.stream().allMatch(CheckedBatch::isCompleted)) {
        BooleanSupplier unused = host.abort();
      }
      release();
      host.beginClosing();
      // The close comes first, since it may start a thread that an earlier listing would miss.
      violations.require(
          violations.holdsWithin(
              fixture.patience(), () -> host.isClosed() || host.queues().isEmpty()),
          "did not return from close()");
      violations.require(
          violations.holdsWithin(fixture.patience(), () -> host.liveThreads().isEmpty()),
          "left threads running after close(): %s",
          host.liveThreads());
      violations.throwIfBreached();
    }
  }
}
