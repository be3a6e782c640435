package dev.fenceline.device.kit;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Feeds one hardware queue as an executor does. */
final class CheckedQueue<C> {
  final CheckedHost<C> host;
  final int index;
  final HardwareQueue<C> hardware;

  /** The job that polls, which is also the one that offers unless calls may block. */
  final Worker.Job polling;

  private final Worker.Job offering;

  /** Added to by the test's thread. */
  private final List<CheckedBatch<C>> batches = new CopyOnWriteArrayList<>();

  /** Held across calls to the hardware queue, and guards the next two fields. */
  private final ReentrantLock token = new ReentrantLock();

  private int accepted;
  private boolean detached;

  // Written by the token's holder.
  private volatile int flushed;
  private volatile boolean refused;

  /** Set by the test's thread: no worker offers, so that only a caller can. */
  private volatile boolean workerStandsBy;

  CheckedQueue(
      CheckedHost<C> host, int index, HardwareQueue<C> hardware, DeviceThreads deviceThreads) {
    this.host = host;
    this.index = index;
    this.hardware = hardware;
    this.offering = deviceThreads.workerFor(index).newJob(hardware::attach, this::serve);
    this.polling =
        mayBlock()
            ? deviceThreads.pollerFor(index).newJob(hardware::attach, hardware::poll)
            : offering;
  }

  /** Makes the next batch, which waits for a worker or a caller to offer it. */
  CheckedBatch<C> add(List<TestCommand<C>> testCommands, int size, @Nullable Signal awaited) {
    return add(new CheckedBatch<>(this, batches.size() + 1L, testCommands, size, awaited, false));
  }

  CheckedBatch<C> addTimestamp() {
    return add(new CheckedBatch<>(this, batches.size() + 1L, List.of(), 0, null, true));
  }

  private CheckedBatch<C> add(CheckedBatch<C> batch) {
    batches.add(batch);
    return batch;
  }

  CheckedBatch<C> batch(long sequence) {
    return batches.get((int) sequence - 1);
  }

  /** Has the worker offer, if there is anything left to offer. */
  void wake() {
    if (flushed < batches.size()) {
      offering.wake();
    }
  }

  void wakeAndPoll() {
    offering.wake();
    polling.wake();
  }

  void keepWorkerOut() {
    workerStandsBy = true;
  }

  /** This runs on the thread of a caller that is about to block. */
  void dispatch() {
    token.lock();
    offerAndRelease();
  }

  /** This runs on a user's thread, from which the device has called the host. */
  boolean step(BooleanSupplier move) {
    token.lock();
    try {
      host.guard(
          () -> {
            do {
              offerAll();
            } while (!detached && move.getAsBoolean());
            offerAll();
          });
      return !detached;
    } finally {
      token.unlock();
      polling.wake();
    }
  }

  /** No call to the hardware queue is running afterwards, or starts. */
  void detach() {
    token.lock();
    try {
      detached = true;
    } finally {
      token.unlock();
    }
  }

  boolean hasFlushed(Signal signal) {
    return flushed >= signal.sequence();
  }

  /** Whether every batch is with the device, or the device has refused one. */
  boolean hasOfferedAll() {
    return flushed == batches.size() || refused;
  }

  void beforeTakingFrom(CheckedBatch<C> batch) {
    if (host.isStopping()) {
      return;
    }
    for (CheckedBatch<C> earlier : batches) {
      if (earlier == batch) {
        return;
      }
      host.violations.require(
          !earlier.hasMore(),
          "reordered: it took from %s before it had emptied %s",
          batch,
          earlier);
      host.violations.require(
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
      return mayBlock() || runsInline() ? HardwareQueue.NEVER : hardware.poll();
    } finally {
      token.unlock();
    }
  }

  private void offerAndRelease() {
    int before = flushed;
    try {
      offerAll();
    } finally {
      token.unlock();
    }
    if (flushed != before) {
      polling.wake();
    }
  }

  private void offerAll() {
    while (accepted < batches.size()
        && !detached
        && !host.isStopping()
        && offer(batches.get(accepted))) {
      accepted++;
      if (mayBlock()) {
        flush(); // The next offer may block until this batch has run.
        polling.wake();
      }
    }
    flush();
  }

  private boolean offer(CheckedBatch<C> batch) {
    refused = !hardware.offer(batch);
    host.violations.require(
        !refused || !batch.isTouched(), "refused %s after it had begun on it", batch);
    host.violations.require(
        !runsInline() || batch.isCompleted(),
        "declares RUNS_INLINE, but returned from offer before it had completed %s",
        batch);
    return !refused;
  }

  private void flush() {
    if (flushed < accepted && !detached) {
      if (!runsInline()) {
        hardware.flush();
      }
      flushed = accepted;
    }
  }

  private boolean mayBlock() {
    return host.traits.contains(Trait.SUBMIT_MAY_BLOCK);
  }

  private boolean runsInline() {
    return host.traits.contains(Trait.RUNS_INLINE);
  }
}
