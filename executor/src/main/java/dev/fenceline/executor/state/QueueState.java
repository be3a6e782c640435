package dev.fenceline.executor.state;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.Text;
import dev.fenceline.queues.MarkRing;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Seal;
import dev.fenceline.queues.SlotRing;
import dev.fenceline.queues.SlotWriter;
import org.jspecify.annotations.Nullable;

/**
 * One software queue: a ring of slots, each a command or a wait, and three positions in it.
 *
 * <pre>
 *   settled  &lt;=  submitted  &lt;=  tail
 * </pre>
 *
 * <p>The owner raises the tail. Whoever holds the hardware queue's token raises the other two: a
 * slot is submitted once it has gone to the device or been passed over, and settled once nothing
 * that it covers can still run. Each is a volatile store, which is the whole happens-before chain
 * from a producer, through the device, to a waiter.
 */
public final class QueueState<C> {
  public final String name;

  /** Stands for this queue where keeping the queue itself would keep its ring. */
  public final Object identity = new Object();

  public final int capacity;
  public final Placement placement;
  public final Parker parker;

  public final SlotRing<C> slots;

  /** Its tail can lie one slot beyond the seal: read {@link #acceptedTail}. */
  public final SlotWriter<C> writer;

  /** Marks the last slot before each recorded point. A range ends at every mark. */
  public final MarkRing marks;

  public final Seal closing = new Seal(this::lastTail);
  public final Owner owner;
  public final WaitList waits = new WaitList();
  public final Epochs epochs;
  public final Submission submission;
  public final Progress progress;

  /** Set by the aborting thread, before it stops any epoch. See {@link Salvage}. */
  private volatile boolean salvaging;

  public QueueState(
      String name, int capacity, Placement placement, Parker parker, long firstPosition) {
    this.name = name;
    this.capacity = capacity;
    this.placement = placement;
    this.parker = parker;
    this.slots = new SlotRing<>(capacity);
    this.writer = new SlotWriter<>(slots, firstPosition);
    this.owner = new Owner(writer, parker);
    this.marks = new MarkRing(capacity);
    this.epochs = new Epochs(name, owner, firstPosition);
    this.submission = new Submission(capacity, firstPosition);
    this.progress = new Progress(firstPosition);
  }

  /** The tail is read first: if the seal is then open, that tail is within any later limit. */
  public long acceptedTail() {
    long seen = writer.tail();
    return Math.min(seen, closing.limit());
  }

  /** Whether the queue is closed, or the epoch that its owner writes to has failed. */
  public boolean isDisturbed() {
    return !closing.isOpen() || epochs.current().hasFailed();
  }

  /** The abort or loss that ended this queue, at its first unsettled position, or null. */
  public @Nullable Failure doom() {
    Fault fault = progress.doom();
    return fault == null ? null : Failure.at(name, progress.doomedAt(), fault);
  }

  /** Whether the queue is closed and nothing of it can still run. */
  public boolean isFinished() {
    return progress.settled.get() >= closing.limit();
  }

  /** Empties the slots of commands that will not run, unless an abort is about to return them. */
  public void discard(long start, long end) {
    if (!salvaging) {
      slots.clear(start, end);
    }
    progress.countSkipped(end - start);
  }

  void beginSalvage() {
    salvaging = true;
  }

  /** An owner that appends after this read has lost its permit, and so will look at the seal. */
  private long lastTail() {
    writer.revokePermit();
    return writer.tail();
  }

  @Override
  public String toString() {
    return "queue " + Text.quote(name);
  }
}
