package dev.fenceline.device.kit;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.Correlation;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A batch that holds its device to the contract of {@link Batch}. */
final class CheckedBatch<C> implements Batch<C> {
  private final CheckedQueue<C> queue;
  private final Violations violations;
  private final List<TestCommand<C>> testCommands;
  private final int size;
  private final long sequence;
  private final @Nullable Signal awaited;
  private final boolean isTimestamp;
  private final long madeAt = System.nanoTime();

  // Written by whichever thread the device uses, one call at a time.
  private final Set<Integer> failed = ConcurrentHashMap.newKeySet();
  private final AtomicInteger taken = new AtomicInteger();
  private final List<Long> readings = new CopyOnWriteArrayList<>();
  private volatile long completedAt;
  private volatile boolean touched;
  private volatile boolean consumed;
  private volatile boolean completed;

  /** A size beyond its commands makes it a batch whose rest has been cancelled. */
  CheckedBatch(
      CheckedQueue<C> queue,
      long sequence,
      List<TestCommand<C>> testCommands,
      int size,
      @Nullable Signal awaited,
      boolean isTimestamp) {
    this.isTimestamp = isTimestamp;
    this.queue = queue;
    this.violations = queue.host.violations;
    this.sequence = sequence;
    this.testCommands = testCommands;
    this.size = size;
    this.awaited = awaited;
  }

  @Override
  public long sequence() {
    requireOpen();
    return sequence;
  }

  @Override
  public Object origin() {
    requireOpen();
    return queue;
  }

  @Override
  public int size() {
    requireOpen();
    return size;
  }

  @Override
  public @Nullable Signal awaited() {
    requireOpen();
    return awaited;
  }

  @Override
  public @Nullable C next() {
    touch();
    if (!hasMore()) {
      return null;
    }
    queue.beforeTakingFrom(this);
    return testCommands.get(taken.getAndIncrement()).command();
  }

  @Override
  public void runAll(Consumer<? super C> runner) {
    for (C command = next(); command != null; command = next()) {
      try {
        runner.accept(command);
      } catch (Throwable thrown) {
        failed(taken.get() - 1, thrown);
      }
    }
  }

  @Override
  public boolean isTimestamp() {
    requireOpen();
    return isTimestamp;
  }

  @Override
  public void stamped(long nanos) {
    touch();
    violations.require(isTimestamp, "stamped %s, which is no timestamp", this);
    readings.add(nanos);
  }

  /** This is true for every other batch, so that the tests take both of a device's paths. */
  @Override
  public boolean isTraced() {
    requireOpen();
    return queue.host.clock != null && sequence % 2 == 1;
  }

  @Override
  public void ran(int index, long startNanos, long endNanos) {
    touch();
    violations.require(
        index >= 0 && index < taken.get() && startNanos <= endNanos,
        "reported that index %d of %s ran from %d to %d, having taken %d commands",
        index,
        this,
        startNanos,
        endNanos,
        taken.get());
    readings.addAll(List.of(startNanos, endNanos));
  }

  @Override
  public void failed(int index, Throwable cause) {
    touch();
    if (isTimestamp && index == 0) {
      return; // The test of timestamps then misses its reading.
    }
    boolean wasTaken = index >= 0 && index < taken.get();
    violations.require(
        wasTaken,
        "reported a failure at index %d of %s, having taken %d commands",
        index,
        this,
        taken.get());
    violations.require(cause != null, "reported a failure in %s with no cause", this);
    if (wasTaken) {
      TestCommand<C> testCommand = testCommands.get(index);
      violations.require(
          testCommand.fails() || isBehindAFault(index) || queue.host.isStopping(),
          "blamed %s in %s for %s",
          testCommand.name(),
          this,
          cause);
      failed.add(index);
    }
  }

  @Override
  public void consumed() {
    touch();
    violations.require(
        !hasMore() || queue.host.isStopping(), "consumed %s without taking all its commands", this);
    markConsumed();
    queue.wake();
  }

  @Override
  public void completed() {
    touch();
    if (!queue.host.isStopping()) {
      violations.require(!hasMore(), "completed %s without taking all its commands", this);
      violations.require(
          !isTimestamp || readings.size() == 1, "completed %s without one timestamp", this);
      IntStream.range(0, taken.get()).forEach(this::requireOver);
      if (awaited != null) {
        queue.host.queue(awaited.hardwareQueue()).batch(awaited.sequence()).requireAwaitable();
      }
    }
    markConsumed();
    completedAt = System.nanoTime();
    completed = true;
    queue.wake();
  }

  @Override
  public String toString() {
    return "batch " + sequence + " of hardware queue " + queue.index;
  }

  Signal signal() {
    return new Signal(queue.index, sequence);
  }

  /**
   * Call this once the batch has completed. It adds the device's readings, which were all taken
   * after the given time.
   */
  void addReadingsTo(Correlation correlation, long notBefore, long notAfter) {
    readings.forEach(
        reading ->
            correlation.add(
                Math.max(madeAt, notBefore),
                correlation.domain().at(reading),
                Math.min(completedAt, notAfter)));
  }

  List<Long> readings() {
    return List.copyOf(readings);
  }

  int taken() {
    return taken.get();
  }

  boolean hasMore() {
    return taken.get() < testCommands.size();
  }

  boolean isTouched() {
    return touched;
  }

  boolean isConsumed() {
    return consumed;
  }

  boolean isCompleted() {
    return completed;
  }

  private void markConsumed() {
    violations.require(
        !queue.host.traits.contains(Trait.TIMED)
            || queue.host.isStopping()
            || sequence == 1
            || queue.batch(sequence - 1).consumed,
        "declares TIMED, but consumed %s before the batch ahead of it",
        this);
    consumed = true;
  }

  /** A wait for this batch is being completed. */
  private void requireAwaitable() {
    violations.require(
        !queue.host.traits.contains(Trait.CAN_SKIP)
            || !failed.isEmpty()
            || testCommands.stream().noneMatch(TestCommand::fails),
        "declares CAN_SKIP, but completed a wait for %s before it had reported that one's failure",
        this);
  }

  /** Behind a failure, a command that the device had taken may be reported instead of run. */
  private void requireOver(int index) {
    TestCommand<C> testCommand = testCommands.get(index);
    if (testCommand.fails()) {
      violations.require(
          failed.contains(index),
          "swallowed a fault: it completed %s without calling failed or lost",
          this);
    } else if (!failed.contains(index)) {
      violations.require(
          testCommand.hasRun().getAsBoolean(),
          "completed %s early, before %s had finished",
          this,
          testCommand.name());
    }
  }

  private boolean isBehindAFault(int index) {
    return testCommands.subList(0, index).stream().anyMatch(TestCommand::fails);
  }

  private void touch() {
    requireOpen();
    touched = true;
  }

  private void requireOpen() {
    violations.require(!completed, "used %s after completed()", this);
    violations.require(!queue.host.isClosed(), "used %s after close() had returned", this);
  }
}
