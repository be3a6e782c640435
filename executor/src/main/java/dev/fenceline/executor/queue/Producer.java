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
import java.util.concurrent.CancellationException;

/**
 * The owner's side of a queue.
 *
 * <p>Adding a slot is a plain store and one volatile store of the tail. The loads after that store
 * pair with whoever closes the queue, fails it or stops watching it: each of them stores first and
 * reads the tail afterwards. So nothing that they miss goes unnoticed here.
 */
public final class Producer<C> {
  private static final long FULL = -1;

  private final QueueState<C> queue;
  private final Feed<C> feed;
  private final Room room;

  public Producer(QueueState<C> queue, Feed<C> feed) {
    this.queue = queue;
    this.feed = feed;
    this.room = new Room(queue, feed);
  }

  /** Returns false if the queue is full. Wait-free. */
  public boolean tryEnqueue(C command) {
    requireNonNull(command, "command is null");
    long position = reserve();
    if (position == FULL) {
      return false;
    }
    queue.slots.put(position, command);
    publish(position);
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
    while (!tryEnqueue(command)) {
      awaitRoom();
    }
  }

  public void waitFor(Point source) {
    long position;
    while ((position = reserve()) == FULL) {
      awaitRoom();
    }
    queue.waits.add(position, source);
    publish(position);
  }

  public void handOver() {
    if (!queue.owner.isVacant()) {
      claimOwnership();
      queue.owner.vacate();
    }
  }

  /** Returns the position of the next slot, or FULL. */
  private long reserve() {
    if (!queue.owner.isCurrentThread()) {
      requireOpen();
      claimOwnership();
    }
    long position = queue.tail.getPlain();
    // Room comes before the seal, so that no slot is written which an abort has emptied.
    boolean hasRoom = room.includes(position);
    if (queue.isDisturbed()) {
      recover(position, hasRoom);
    }
    return hasRoom ? position : FULL;
  }

  private void publish(long position) {
    queue.tail.set(position + 1);
    if (queue.isDisturbed()) {
      settleRace(position);
    }
    feed.announce();
  }

  /** The queue was closed or failed while the slot was being added. */
  private void settleRace(long position) {
    if (position >= queue.closing.limit()) {
      queue.slots.clear(position, position + 1);
      requireOpen();
    }
    feed.alert(); // If the slot is to be skipped, that must not wait for the device.
  }

  /**
   * Throws if the queue is closed or failed, and otherwise starts the epoch that a reset offered.
   */
  private void recover(long position, boolean hasRoom) {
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
      queue.epochs.start(latest, position);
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
