package dev.fenceline.device.kit;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A batch that holds its device to the contract of {@link Batch}. */
final class CheckedBatch<C> implements Batch<C> {
  private final CheckedQueue<C> queue;
  private final Verdict verdict;
  private final List<Probe<C>> probes;
  private final int size;
  private final long sequence;
  private final @Nullable Signal awaited;

  // Written by whichever thread the device uses, one call at a time.
  private final Set<Integer> failed = ConcurrentHashMap.newKeySet();
  private final AtomicInteger taken = new AtomicInteger();
  private volatile boolean touched;
  private volatile boolean consumed;
  private volatile boolean completed;

  /** A size beyond the probes makes it a batch whose rest has been cancelled. */
  CheckedBatch(
      CheckedQueue<C> queue,
      long sequence,
      List<Probe<C>> probes,
      int size,
      @Nullable Signal awaited) {
    this.queue = queue;
    this.verdict = queue.host.verdict;
    this.sequence = sequence;
    this.probes = probes;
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
    return probes.get(taken.getAndIncrement()).command();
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
  public void failed(int index, Throwable cause) {
    touch();
    boolean wasTaken = index >= 0 && index < taken.get();
    verdict.require(
        wasTaken,
        "reported a failure at index %d of %s, having taken %d commands",
        index,
        this,
        taken.get());
    verdict.require(cause != null, "reported a failure in %s with no cause", this);
    if (wasTaken) {
      Probe<C> probe = probes.get(index);
      verdict.require(
          probe.fails() || isBehindAFault(index) || queue.host.isStopping(),
          "blamed %s in %s for %s",
          probe.name(),
          this,
          cause);
      failed.add(index);
    }
  }

  @Override
  public void consumed() {
    touch();
    verdict.require(
        !hasMore() || queue.host.isStopping(), "consumed %s without taking all its commands", this);
    markConsumed();
    queue.wake();
  }

  @Override
  public void completed() {
    touch();
    if (!queue.host.isStopping()) {
      verdict.require(!hasMore(), "completed %s without taking all its commands", this);
      IntStream.range(0, taken.get()).forEach(this::requireOver);
      if (awaited != null) {
        queue.host.queue(awaited.hardwareQueue()).batch(awaited.sequence()).requireAwaitable();
      }
    }
    markConsumed();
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

  int taken() {
    return taken.get();
  }

  boolean hasMore() {
    return taken.get() < probes.size();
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
    verdict.require(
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
    verdict.require(
        !queue.host.traits.contains(Trait.CAN_SKIP)
            || !failed.isEmpty()
            || probes.stream().noneMatch(Probe::fails),
        "declares CAN_SKIP, but completed a wait for %s before it had reported that one's failure",
        this);
  }

  /** Behind a failure, a command that the device had taken may be reported instead of run. */
  private void requireOver(int index) {
    Probe<C> probe = probes.get(index);
    if (probe.fails()) {
      verdict.require(
          failed.contains(index),
          "swallowed a fault: it completed %s without calling failed or lost",
          this);
    } else if (!failed.contains(index)) {
      verdict.require(
          probe.hasRun().getAsBoolean(),
          "completed %s early, before %s had finished",
          this,
          probe.name());
    }
  }

  private boolean isBehindAFault(int index) {
    return probes.subList(0, index).stream().anyMatch(Probe::fails);
  }

  private void touch() {
    requireOpen();
    touched = true;
  }

  private void requireOpen() {
    verdict.require(!completed, "used %s after completed()", this);
    verdict.require(!queue.host.isClosed(), "used %s after close() had returned", this);
  }
}
