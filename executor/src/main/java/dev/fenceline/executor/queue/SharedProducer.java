package dev.fenceline.executor.queue;

import dev.fenceline.executor.dispatch.Feed;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Tally;
import dev.fenceline.executor.meter.Pause;
import dev.fenceline.executor.state.Entry;
import dev.fenceline.executor.state.EpochLink;
import dev.fenceline.executor.state.Intake;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.executor.thread.Role;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ManagedBlocking;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The producers' side of a shared queue. With room, adding is lock-free: see {@link Intake}.
 *
 * <p>Producers that find the queue full line up at a turnstile, and only the first waits for room.
 * So a free slot wakes one thread however many are blocked, and those that come to wait leave it to
 * that one.
 */
final class SharedProducer<C> extends Producer<C> {
  private final Intake<C> intake;
  private final Feed<C> feed;
  private final ReentrantLock turnstile = new ReentrantLock(/* fair= */ true);

  /** Guarded by the turnstile. */
  private final Room room;

  /** The slots that the first blocked producer needs. Written under the turnstile. */
  private volatile int reserved;

  SharedProducer(QueueState<C> queue, Intake<C> intake, Feed<C> feed) {
    super(queue);
    this.intake = intake;
    this.feed = feed;
    this.room = new Room(queue, feed);
  }

  /** There is no owner to give it up. */
  @Override
  public void handOver() {}

  @Override
  @Nullable Receipt tryAdd(Entry<C> entry) {
    return tryAddLeaving(0, entry);
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    Receipt receipt = tryAddLeaving(reserved, entry);
    if (receipt == null && (Role.isService() || Role.holdsUp(queue.tailPoint()))) {
      receipt = tryAdd(entry); // It cannot line up, so it takes what room there is.
    }
    if (receipt != null) {
      return receipt;
    }
    room.requireMayWait(deadline);
    Pause pause = Pause.forRoom(queue.meter);
    try (pause) {
      return enterTurnstile(deadline) ? addAsFirstInLine(entry, deadline) : null;
    }
  }

  private @Nullable Receipt addAsFirstInLine(Entry<C> entry, Deadline deadline)
      throws InterruptedException {
    try {
      Receipt receipt;
      reserved = entry.slots();
      do {
        receipt = tryAdd(entry);
      } while (receipt == null && room.await(entry.slots(), deadline));
      return receipt;
    } finally {
      reserved = 0;
      turnstile.unlock();
    }
  }

  private boolean enterTurnstile(Deadline deadline) throws InterruptedException {
    Role.noteParkedFor(() -> !turnstile.isLocked() || intake.hasRoom(intake.last(), reserved));
    try {
      return ManagedBlocking.call(
          () -> turnstile.tryLock(deadline.remainingNanos(), TimeUnit.NANOSECONDS));
    } finally {
      Role.noteParkedFor(null);
    }
  }

  private @Nullable Receipt tryAddLeaving(long spare, Entry<C> entry) {
    Tally tally = queue.faults.openTally();
    Intake.Node<C> node;
    do {
      Intake.Node<C> before = intake.last();
      EpochLink link = queue.epochs.latest();
      Failure owed = intake.lastAdds.owed(); // After the link: a reset's failure is then visible.
      Failure failure = owed != null ? owed : link.epoch.failure();
      requireOpen();
      if (failure != null) {
        intake.lastAdds.markTold(failure);
        throw failure.collect(queue.name);
      }
      if (!intake.hasRoom(before, entry.slots() + spare)) {
        return null;
      }
      node = intake.tryLink(before, entry, link);
    } while (node == null);
    if (node.end > queue.closing.limit()) {
      requireOpen();
    }
    intake.lastAdds.note(node.link.epoch, node.start, node.end);
    feed.announce();
    // Neither a directive nor a slot that is to be skipped may wait for the device.
    if (entry.directive() != null
        || node.link.epoch.hasFailed()
        || !queue.closing.isOpen()
        || queue.isStuck()) {
      feed.alert();
    }
    return new Receipt(node.link.epoch, tally, node.start, node.end);
  }
}
