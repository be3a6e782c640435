package dev.fenceline.executor.core;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Signal;
import dev.fenceline.queues.Counter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a hardware queue whose calls may block. It takes batches under the token, and the
 * worker delivers them after it has let the token go. For that worker only, unless stated.
 */
final class Outbox<C> implements HardwareQueue<C> {
  private final Port<C> device;
  private final int index;

  /** For each hardware queue, its last flushed sequence. Each is raised by its own worker. */
  private final List<Counter> flushed;

  private final Watch watch;
  private final Runnable wakePoller;

  private final BatchRing<C> batches = new BatchRing<>();

  Outbox(
      Port<C> device, int index, List<Counter> flushed, Runnable wakeWorker, Runnable wakePoller) {
    this.device = device;
    this.index = index;
    this.flushed = flushed;
    this.watch = new Watch(wakeWorker);
    this.wakePoller = wakePoller;
  }

  @Override
  public boolean offer(Batch<C> batch) {
    return batches.offer(batch);
  }

  @Override
  public void flush() {}

  /** Any thread. */
  boolean isEmpty() {
    return batches.isEmpty();
  }

  /** May block. Returns whether it made room. */
  boolean deliver() {
    boolean delivered = false;
    for (Batch<C> batch = batches.peek(); batch != null; batch = batches.peek()) {
      if (!isSignalFlushed(batch.awaited()) || !device.offer(batch)) {
        break;
      }
      batches.remove();
      device.flush(); // The next offer may block until this batch has run.
      flushed.get(index).advanceTo(device.nextSequence() - 1);
      wakePoller.run();
      delivered = true;
    }
    return delivered;
  }

  /** A signal may still be in another outbox, and its wait must not reach the device first. */
  private boolean isSignalFlushed(@Nullable Signal signal) {
    if (signal == null || flushed.get(signal.hardwareQueue()).get() >= signal.sequence()) {
      return true;
    }
    watch.start(wake -> flushed.get(signal.hardwareQueue()).whenReached(signal.sequence(), wake));
    return false;
  }
}
