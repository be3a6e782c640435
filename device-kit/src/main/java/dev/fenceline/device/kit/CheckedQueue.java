package dev.fenceline.device.kit;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Feeds one hardware queue as an executor may, and no more helpfully than one must. */
final class CheckedQueue<C> {
  final CheckedHost<C> host;
  final int index;
  final HardwareQueue<C> hardware;

  private final Servant worker;
  private final Servant poller;

  /** Added to by the test's thread. */
  private final List<CheckedBatch<C>> batches = new CopyOnWriteArrayList<>();

  /** Held across calls to the hardware queue, and guards {@link #accepted}. */
  private final ReentrantLock token = new ReentrantLock();

  private int accepted;

  // Written by the token's holder.
  private volatile int flushed;
  private volatile boolean refused;

  /** Set by the test's thread: no worker offers, so that only a lent thread can. */
  private volatile boolean workerStandsBy;

  CheckedQueue(CheckedHost<C> host, int index, HardwareQueue<C> hardware) {
    this.host = host;
    this.index = index;
    this.hardware = hardware;
    this.worker = new Servant(host, "worker-" + index, hardware::attach, this::serve);
    this.poller =
        mayBlock()
            ? new Servant(host, "poller-" + index, hardware::attach, hardware::poll)
            : worker;
  }

  /** Makes the next batch. Nothing offers it until {@link #wake} or {@link #dispatch}. */
  CheckedBatch<C> add(List<Probe<C>> probes, int size, @Nullable Signal awaited) {
    CheckedBatch<C> batch = new CheckedBatch<>(this, batches.size() + 1L, probes, size, awaited);
    batches.add(batch);
    return batch;
  }

  void wake() {
    worker.wake();
  }

  void wakeAndPoll() {
    worker.wake();
    poller.wake();
  }

  void keepWorkerOut() {
    workerStandsBy = true;
  }

  /** What a caller or a device thread does when it is lent. */
  void dispatch() {
    token.lock();
    try {
      offerAll();
    } finally {
      token.unlock();
    }
    poller.wake();
  }

  /** Whether every batch is with the device, or the device has refused one. */
  boolean hasOfferedAll() {
    return flushed == batches.size() || refused;
  }

  List<Servant> servants() {
    return mayBlock() ? List.of(worker, poller) : List.of(worker);
  }

  void beforeTakingFrom(CheckedBatch<C> batch) {
    if (host.isStopping()) {
      return;
    }
    for (CheckedBatch<C> earlier : batches) {
      if (earlier == batch) {
        return;
      }
      host.verdict.require(
          !earlier.hasMore(),
          "reordered: it took from %s before it had emptied %s",
          batch,
          earlier);
      host.verdict.require(
          earlier.isCompleted() || !host.traits.contains(Trait.CAN_SKIP),
          "declares CAN_SKIP, but took from %s before it had completed %s",
          batch,
          earlier);
    }
  }

  private long serve() {
    token.lock();
    try {
      if (!workerStandsBy) {
        offerAll();
      }
      return mayBlock() ? HardwareQueue.NEVER : hardware.poll();
    } finally {
      token.unlock();
    }
  }

  private void offerAll() {
    while (accepted < batches.size() && !host.isStopping() && offer(batches.get(accepted))) {
      accepted++;
      if (mayBlock()) {
        flush(); // The next offer may block until this batch has run.
        poller.wake();
      }
    }
    flush();
  }

  private boolean offer(CheckedBatch<C> batch) {
    Signal source = batch.source();
    if (source != null && host.queue(source.hardwareQueue()).flushed < source.sequence()) {
      throw new IllegalStateException("the kit made " + batch + " before its signal was flushed");
    }
    refused = !hardware.offer(batch);
    host.verdict.require(
        !refused || !batch.isTouched(), "refused %s after it had begun on it", batch);
    return !refused;
  }

  private void flush() {
    if (flushed < accepted) {
      hardware.flush();
      flushed = accepted;
    }
  }

  private boolean mayBlock() {
    return host.traits.contains(Trait.SUBMIT_MAY_BLOCK);
  }
}
