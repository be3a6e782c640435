package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.executor.trace.Pause;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Text;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The owner's side of a queue that is not shared.
 *
 * <p>With the permit of its {@link SingleProducerRing}, the owner only appends. Without it, the
 * owner checks that the queue is open and has not failed, before the append and again after it.
 */
final class SoleProducer<C> extends Producer<C> {
  private final SingleProducerRing<C> ring;
  private final QueueControl<C> control;

  // The owner's own. Most queues never need these two, so each is made at its first use.
  private @Nullable BatchBuffer<C> spareBuffer;
  private @Nullable RoomWait room;

  SoleProducer(QueueControl<C> control) {
    super(control.state);
    this.ring = (SingleProducerRing<C>) queue.ring;
    this.control = control;
  }

  /** Wait-free, and allocates only if the ring grows. */
  @Override
  public boolean tryEnqueue(C command) {
    requireNonNull(command, "command is null");
    if (!ring.mayAppend() && !admit(1, null)) {
      return false;
    }
    afterAppending(ring.append(command), 1);
    return true;
  }

  @Override
  public void enqueue(C command) {
    if (!tryEnqueue(command)) {
      super.enqueue(command);
    }
  }

  /** Copies into a list that it keeps, and so allocates nothing for an array-based collection. */
  @Override
  public void enqueueAll(Collection<? extends C> commands) {
    if (!queue.owner.isCurrentThread() || !tryAppendAll(commands)) {
      super.enqueueAll(commands);
    }
  }

  @Override
  public void handOver() {
    if (!queue.owner.isVacant()) {
      claimOwnership();
      queue.owner.vacate();
    }
  }

  @Override
  boolean tryAddWithoutEntry(C command) {
    return tryEnqueue(command);
  }

  @Override
  @Nullable Receipt tryAdd(Entry<C> entry) {
    if (!admit(entry.slots(), entry)) {
      return null;
    }
    FailureCount failureCount = queue.faults.openFailureCount();
    queue.describe(ring.tail, entry);
    Submission<?> submission = entry.submission;
    List<C> elements = entry.elements();
    if (submission != null) {
      submission.placeAt(ring.tail, queue.epochs.current(), entry.commands.get(0));
      queue.list(submission);
    }
    afterAppending(
        entry.directive == null ? ring.appendAll(elements) : ring.append(null), entry.slots());
    entry.isAccepted = true;
    if (entry.directive instanceof HostStep) {
      control.alert(); // It needs no device, and must not wait for a turn on one.
    }
    return new Receipt(queue.epochs.current(), failureCount, ring.tail - entry.slots(), ring.tail);
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    Receipt receipt = tryAdd(entry);
    if (receipt != null) {
      return receipt;
    }
    if (room == null) {
      room = new RoomWait(control);
    }
    room.requireMayWait(deadline);
    Pause pause = Pause.forRoom(queue.meter);
    try (pause) {
      while (receipt == null && room.await(entry.slots(), deadline)) {
        receipt = tryAdd(entry);
      }
      return receipt;
    }
  }

  /** Returns false, having added nothing, if there is any reason to take the general way. */
  private boolean tryAppendAll(Collection<? extends C> commands) {
    int count = commands.size();
    if (count == 0 || count > queue.capacity) {
      return false;
    }
    BatchBuffer<C> batch = requireNonNullElseGet(spareBuffer, BatchBuffer::new);
    spareBuffer = null; // The collection's own code may enqueue too.
    try {
      if (!batch.tryFillFrom(commands, count) || !admit(count, null)) {
        return false;
      }
      afterAppending(ring.appendAll(batch), count);
      return true;
    } finally {
      batch.clear();
      spareBuffer = batch;
    }
  }

  /** Throws if the queue refuses slots from this thread, and returns false if they do not fit. */
  private boolean admit(int slots, @Nullable Entry<C> entry) {
    if (!queue.owner.isCurrentThread() || queue.isDraining) {
      requireOpen();
      claimOwnership();
    }
    // Room comes before the seal, so that no slot is written which an abort has emptied.
    boolean hasRoom = ring.tryReserve(slots);
    if (queue.isDisturbed()) {
      recover(hasRoom, entry);
    }
    return hasRoom;
  }

  private void afterAppending(boolean hasPermit, int slots) {
    if (hasPermit) {
      ring.announce();
    } else {
      followUp(slots);
    }
  }

  /** After slots were added without the permit: tells whoever may have missed them. */
  private void followUp(int slots) {
    long end = ring.tail;
    if (end > queue.closing.limit()) {
      queue.slots.clear(end - slots, end);
      requireOpen();
    }
    ring.announce();
    if (queue.isStuck()) {
      control.alert(); // Work behind a wait that has failed early must fail too.
    }
    ring.grantPermit();
    if (queue.isDisturbed()) {
      ring.revokePermit();
      control.alert(); // If the slot is to be skipped, that must not wait for the device.
    } else if (queue.isDraining) {
      ring.revokePermit();
    }
  }

  /**
   * Throws if the queue is closed or failed, and otherwise starts the epoch that a reset offered.
   */
  private void recover(boolean hasRoom, @Nullable Entry<C> entry) {
    EpochLink latest = queue.epochs.latest();
    requireOpen();
    Epoch current = queue.epochs.current();
    Epoch decisive = current.isSeenByOwner() ? latest.epoch : current;
    Failure failure = decisive.failure();
    if (failure != null) {
      decisive.markSeenByOwner();
      throw refusalFor(failure, entry);
    }
    if (hasRoom) {
      queue.epochs.start(latest, ring.tail);
    }
  }

  private void claimOwnership() {
    Thread other = queue.owner.claim();
    if (other != null) {
      throw new IllegalStateException(
          ("%s belongs to thread %s and is not shared with thread %s: open it with shared(), open a"
                  + " queue for each thread, or have %2$s call handOver() first")
              .formatted(queue, Text.of(other), Text.of(Thread.currentThread())));
    }
  }
}
