package dev.fenceline.executor.rig;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Signal;
import dev.fenceline.executor.core.HostRunner;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * One hardware queue of a {@link SteppedDevice}. One thread at a time plays the device's side. It
 * does that with {@link #take}, which is as strict as the contract allows, or with {@link #begin},
 * which takes the oldest batch whatever its state.
 */
public final class SteppedQueue<C> implements HardwareQueue<C> {
  /** The batches that it has accepted and the device's side has not taken. */
  public final Queue<Batch<C>> batches = new ConcurrentLinkedQueue<>();

  private final SteppedDevice<C> device;

  // A test may set these.
  public volatile int room = Integer.MAX_VALUE;
  public volatile Runnable onAttach = () -> {};
  public volatile Runnable onOffer = () -> {};
  public volatile Runnable onFlush = () -> {};
  public volatile Consumer<Batch<C>> onAccepted = batch -> {};
  public volatile LongSupplier onPoll = () -> NEVER;
  public volatile BooleanSupplier onSkipAhead = () -> false;

  // The last sequences accepted and flushed. Written by the dispatching thread.
  private long accepted;
  private volatile long flushed;

  // Written by the device's side. A host device's thread that is awake takes another step unasked.
  private volatile long finished;
  private volatile boolean awake;

  SteppedQueue(SteppedDevice<C> device) {
    this.device = device;
  }

  /** The oldest batch, or null if there is none, it is not flushed, or its wait is not met. */
  public Batch<C> take() {
    Batch<C> head = batches.peek();
    if (head == null || head.sequence() > flushed) {
      return null;
    }
    Signal awaited = head.awaited();
    return awaited == null || device.queue(awaited.hardwareQueue()).finished >= awaited.sequence()
        ? batches.poll()
        : null;
  }

  /** Runs the commands of the oldest batch, and leaves its completion to the caller. */
  public Batch<C> begin() {
    return run(batches.remove());
  }

  /** Runs and completes the oldest batch. */
  public void runNext() {
    complete(begin());
  }

  /** Runs and completes the batch that {@link #take} gives. Returns false if it gives none. */
  public boolean tryRunNext() {
    Batch<C> batch = take();
    if (batch != null) {
      complete(run(batch));
    }
    return batch != null;
  }

  public void complete(Batch<C> batch) {
    long sequence = batch.sequence();
    batch.completed();
    finished = sequence;
    awake = true;
  }

  public int commandsHeld() {
    return batches.stream().mapToInt(Batch::size).sum();
  }

  /** For the dispatching thread. */
  public boolean isFlushed() {
    return flushed == accepted;
  }

  @Override
  public void attach() {
    onAttach.run();
  }

  @Override
  public boolean offer(Batch<C> batch) {
    onOffer.run();
    if (batches.size() >= room) {
      return false;
    }
    onAccepted.accept(batch);
    accepted = batch.sequence();
    if (device.runsAtOnce) {
      flush();
      complete(run(batch));
      return true;
    }
    return batches.add(batch);
  }

  @Override
  public void flush() {
    onFlush.run();
    flushed = accepted;
  }

  @Override
  public long poll() {
    return onPoll.getAsLong();
  }

  @Override
  public boolean skipAhead() {
    return onSkipAhead.getAsBoolean();
  }

  boolean isAwake() {
    return awake;
  }

  /** What the thread of a host device does until it has a slice, or would pause or sleep. */
  void takeSlice(HostRunner<C> runner) {
    awake = false;
    while (runner.step() && isFlushed()) {
      if (runner.pauseNanos() > 0) {
        awake = true;
        break;
      }
    }
    flush();
  }

  private Batch<C> run(Batch<C> batch) {
    if (batch.isTimestamp()) {
      batch.stamped(device.time);
    }
    if (device.runsOnHost) {
      batch.runAll(device.runner);
      return batch;
    }
    int index = 0;
    for (C command = batch.next(); command != null; command = batch.next(), index++) {
      try {
        device.runner.accept(command);
      } catch (RuntimeException thrown) {
        batch.failed(index, thrown);
      }
    }
    return batch;
  }
}
