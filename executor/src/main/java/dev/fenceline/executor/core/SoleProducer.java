package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.executor.trace.Pause;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SlotWriter;
import dev.fenceline.queues.Text;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * The owner's side of a queue that is not shared.
 *
 * <p>While the queue is open, sound and watched by its dispatcher, the owner holds the ring's
 * permit, and adding a slot is a plain store and one volatile store of the tail. Whoever ends one
 * of those three conditions revokes the permit before it reads the tail. Without the permit, the
 * owner checks them all, before the store and again after it.
 */
final class SoleProducer<C> extends Producer<C> {
  private final SlotWriter<C> writer;
  private final ScheduledQueue<C> scheduled;
  private final Room room;

  /** The owner's own. */
  private @Nullable BatchBuffer<C> spareBuffer;

  SoleProducer(QueueState<C> queue, ScheduledQueue<C> scheduled) {
    super(queue);
    this.writer = queue.writer;
    this.scheduled = scheduled;
    this.room = new Room(queue, scheduled);
  }

  /** Wait-free, and allocates only if the ring grows. */
  @Override
  public boolean tryEnqueue(C command) {
    requireNonNull(command, "command is null");
    if (!writer.mayAppend() && !admit(1)) {
      return false;
    }
    if (!writer.append(command)) {
      followUp(1);
    }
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
  @Nullable Receipt tryAdd(Entry<C> entry) {
    if (!admit(entry.slots())) {
      return null;
    }
    FailureCount failureCount = queue.faults.openFailureCount();
    if (!queue.write(entry)) {
      followUp(entry.slots());
    }
    if (entry.directive() instanceof HostStep) {
      scheduled.alert(); // It needs no device, and must not wait for a turn on one.
    }
    return new Receipt(
        queue.epochs.current(), failureCount, writer.tail() - entry.slots(), writer.tail());
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    Receipt receipt = tryAdd(entry);
    if (receipt != null) {
      return receipt;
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
      if (!batch.tryFillFrom(commands, count) || !admit(count)) {
        return false;
      }
      if (!writer.appendAll(batch)) {
        followUp(count);
      }
      return true;
    } finally {
      batch.clear();
      spareBuffer = batch;
    }
  }

  /** Throws if the queue refuses slots from this thread, and returns false if they do not fit. */
  private boolean admit(int slots) {
    if (!queue.owner.isCurrentThread()) {
      requireOpen();
      claimOwnership();
    }
    // Room comes before the seal, so that no slot is written which an abort has emptied.
    boolean hasRoom = hasRoomFor(slots);
    if (queue.isDisturbed()) {
      recover(hasRoom);
    }
    return hasRoom;
  }

  /** Reads the consumed counter, which another core writes, only when the ring seems full. */
  private boolean hasRoomFor(int slots) {
    if (writer.hasRoomFor(slots)) {
      return true;
    }
    queue.marks.allocate();
    return writer.tryReserve(slots, queue.progress.consumed.get());
  }

  /** After slots were added without the permit: tells whoever may have missed them. */
  private void followUp(int slots) {
    long end = writer.tail();
    if (end > queue.closing.limit()) {
      queue.slots.clear(end - slots, end);
      requireOpen();
    }
    scheduled.announce();
    if (queue.isStuck()) {
      scheduled.alert(); // Work behind a wait that has failed early must fail too.
    }
    writer.grantPermit();
    if (queue.isDisturbed()) {
      writer.revokePermit();
      scheduled.alert(); // If the slot is to be skipped, that must not wait for the device.
    } else if (scheduled.isIdle()) {
      writer.revokePermit();
    }
  }

  /**
   * Throws if the queue is closed or failed, and otherwise starts the epoch that a reset offered.
   */
  private void recover(boolean hasRoom) {
    EpochLink latest = queue.epochs.latest();
    requireOpen();
    Epoch current = queue.epochs.current();
    Epoch decisive = current.isSeenByOwner() ? latest.epoch : current;
    Failure failure = decisive.failure();
    if (failure != null) {
      decisive.markSeenByOwner();
      throw failure.collect(queue.name);
    }
    if (hasRoom) {
      queue.epochs.start(latest, writer.tail());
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
