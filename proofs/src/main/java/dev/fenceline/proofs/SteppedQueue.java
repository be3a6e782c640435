package dev.fenceline.proofs;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Signal;
import dev.fenceline.executor.core.HostRunner;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One hardware queue of a {@link SteppedDevice}. It is as strict as the contract allows: a batch
 * stays out of sight until it is flushed, and the queue sleeps until it is signalled. One thread at
 * a time plays the device's side.
 */
public final class SteppedQueue implements HardwareQueue<Runnable> {

  private final int depth;
  private final Host host;
  private final List<SteppedQueue> siblings;
  private final Queue<Batch<Runnable>> flushed = new ConcurrentLinkedQueue<>();

  // The dispatching thread's own.
  private final ArrayDeque<Batch<Runnable>> unflushed = new ArrayDeque<>(2);
  private Consumer<Batch<Runnable>> onAccepted = batch -> {};

  /** Set before any thread starts. */
  private boolean runsOnPoll;

  /**
   * Whether a host device's thread would take another step unasked. Written by the device's side.
   */
  private volatile boolean awake;

  /** The last sequence completed. Written by the device's side. */
  private volatile long finished;

  SteppedQueue(int depth, Host host, List<SteppedQueue> siblings) {

    this.depth = depth;
    this.host = host;
    this.siblings = siblings;
  }

  /** The oldest flushed batch, or null if there is none or its wait is not met. */
  public @Nullable Batch<Runnable> take() {
    Batch<Runnable> head = flushed.peek();
    Signal awaited = head == null ? null : head.awaited();
    if (awaited != null && siblings.get(awaited.hardwareQueue()).finished < awaited.sequence()) {
      return null;
    }
    return head == null ? null : flushed.poll();
  }

  public void complete(Batch<Runnable> batch) {
    long sequence = batch.sequence();
    if (batch.isTimestamp()) {
      batch.stamped(SteppedDevice.READING);
    }
    batch.completed();
    finished = sequence;
    awake = true;
  }

  /** Runs and completes one batch. Returns false if none was ready. */
  public boolean runNext() {
    Batch<Runnable> batch = take();
    if (batch != null) {
      batch.runAll(Runnable::run);
      complete(batch);
    }
    return batch != null;
  }

  /** Runs the next batch, which must be ready, and leaves its completion to the caller. */
  public Batch<Runnable> runWithoutCompleting() {
    Batch<Runnable> batch = requireNonNull(take(), "no batch is ready");
    batch.runAll(Runnable::run);
    return batch;
  }

  public void loseDevice(Throwable cause) {
    host.lost(cause);
  }

  boolean isAwake() {
    return awake;
  }

  /** Makes this a device whose work is seen only by polling. */
  public void runOnPoll() {
    runsOnPoll = true;
  }

  /** Sees each batch as it is accepted. Set it before the first offer. */
  public void onAccepted(Consumer<Batch<Runnable>> listener) {
    onAccepted = listener;
  }

  @Override
  public boolean offer(Batch<Runnable> batch) {
    if (unflushed.size() + flushed.size() >= depth) {
      return false;
    }
    onAccepted.accept(batch);
    return unflushed.add(batch);
  }

  @Override
  public void flush() {
    while (!unflushed.isEmpty()) {
      flushed.add(unflushed.remove());
    }
  }

  @Override
  public long poll() {
    while (runsOnPoll && runNext()) {}
    return NEVER;
  }

  /** What the thread of a host device does until it has a slice, or would pause or sleep. */
  void takeSlice(HostRunner<Runnable> runner) {
    awake = false;
    while (runner.step() && unflushed.isEmpty()) {
      if (runner.pauseNanos() > 0) {
        awake = true;
        break;
      }
    }
    flush();
  }
}
