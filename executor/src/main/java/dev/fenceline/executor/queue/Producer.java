package dev.fenceline.executor.queue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.dispatch.Feed;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Text;
import dev.fenceline.executor.state.Epoch;
import dev.fenceline.executor.state.EpochLink;
import dev.fenceline.executor.state.Point;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Padded;
import dev.fenceline.queues.SlotWriter;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The owner's side of a queue.
 *
 * <p>While the queue is open, sound and watched by its dispatcher, the owner holds the ring's
 * permit, and adding a slot is a plain store and one volatile store of the tail. Whoever ends one
 * of those three conditions revokes the permit before it reads the tail. Without the permit, the
 * owner checks them all, before the store and again after it.
 */
public final class Producer<C> extends Padded {
  private final QueueState<C> queue;
  private final SlotWriter<C> writer;
  private final Feed<C> feed;
  private final Room room;

  public Producer(QueueState<C> queue, Feed<C> feed) {
    this.queue = queue;
    this.writer = queue.writer;
    this.feed = feed;
    this.room = new Room(queue, feed);
  }

  /** Returns false if the queue is full. Wait-free. */
  public boolean tryEnqueue(C command) {
    requireNonNull(command, "command is null");
    if (!writer.mayAppend() && !admit()) {
      return false;
    }
    if (!writer.append(command)) {
      followUp();
    }
    return true;
  }

  /** Returns false if the queue is still full at the deadline. */
  public boolean enqueue(C command, Deadline deadline) throws InterruptedException {
    while (!tryEnqueue(command)) {
      if (!room.await(deadline)) {
        return false;
      }
    }
    return true;
  }

  public void enqueue(C command) {
    if (!tryEnqueue(command)) {
      append(command, null);
    }
  }

  public void waitFor(Point source) {
    append(null, source);
  }

  public void handOver() {
    if (!queue.owner.isVacant()) {
      claimOwnership();
      queue.owner.vacate();
    }
  }

  /** Blocks for room, and then adds either a command or a wait. */
  private void append(@Nullable C command, @Nullable Point source) {
    while (!admit()) {
      awaitRoom();
    }
    if (source != null) {
      queue.waits.add(writer.tail(), source);
    }
    if (!writer.append(command)) {
      followUp();
    }
  }

  /** Throws if the queue refuses a slot from this thread, and returns false if it is full. */
  private boolean admit() {
    if (!queue.owner.isCurrentThread()) {
      requireOpen();
      claimOwnership();
    }
    // Room comes before the seal, so that no slot is written which an abort has emptied.
    boolean hasRoom = room.exists();
    if (queue.isDisturbed()) {
      recover(hasRoom);
    }
    return hasRoom;
  }

  /** After a slot was added without the permit: tells whoever may have missed it. */
  private void followUp() {
    long position = writer.tail() - 1;
    if (position >= queue.closing.limit()) {
      queue.slots.clear(position, position + 1);
      requireOpen();
    }
    feed.announce();
    writer.grantPermit();
    if (queue.isDisturbed()) {
      writer.revokePermit();
      feed.alert(); // If the slot is to be skipped, that must not wait for the device.
    } else if (feed.isIdle()) {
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

  private void requireOpen() {
    if (queue.closing.isOpen()) {
      return;
    }
    Failure doom = queue.doom();
    if (doom != null && doom.fault().isLoss()) {
      throw doom.collect(queue.name);
    }
    throw new IllegalStateException(queue + " is closed: open another queue for more work");
  }

  private void claimOwnership() {
    Thread other = queue.owner.claim();
    if (other != null) {
      String owner = Text.quote(other.getName());
      throw new IllegalStateException(
          ("%s belongs to thread %s and is not shared with thread %s: open a queue for each thread,"
                  + " or have %s call handOver() first")
              .formatted(queue, owner, Text.quote(Thread.currentThread().getName()), owner));
    }
  }

  private void awaitRoom() {
    try {
      room.await(Deadline.NEVER);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      CancellationException refusal =
          new CancellationException("interrupted while " + queue + " was full: nothing was added");
      refusal.initCause(e);
      throw refusal;
    }
  }
}
