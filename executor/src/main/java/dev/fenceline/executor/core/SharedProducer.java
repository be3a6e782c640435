package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.executor.trace.Pause;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ManagedBlocking;
import dev.fenceline.queues.SlotRing;
import dev.fenceline.queues.Spin;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The producers' side of a shared queue. With room, adding is lock-free: see {@link
 * MultiProducerRing}.
 *
 * <p>The thread that last added a plain command holds the ring's <em>permit</em>, and need check
 * nothing else. Any thread takes the permit by storing it and then checking the queue. Whoever
 * closes, drains or fails the queue, or adds a directive, stores that change and then revokes the
 * permit. A producer looks at the permit again after it has claimed and filled its slot. All but
 * the filling is volatile, so either that producer sees the change, or the other thread sees the
 * claim.
 *
 * <p>Producers that find the queue full line up at a turnstile, and only the first waits for room.
 * So a free slot wakes one thread however many are blocked, and those that come to wait leave it to
 * that one.
 */
final class SharedProducer<C> extends Producer<C> {
  /** Lets the producer that won the tail keep its cache line for a run of commands. */
  private static final int BACKOFF_SPINS = 256;

  private final MultiProducerRing<C> ring;
  private final QueueControl<C> control;
  private final PostsInProgress postsInProgress;
  private final ReentrantLock turnstile = new ReentrantLock(/* fair= */ true);

  /** Guarded by the turnstile. */
  private final RoomWait room;

  /** The slots that the first blocked producer needs. Written under the turnstile. */
  private volatile int reserved;

  SharedProducer(QueueControl<C> control, MultiProducerRing<C> ring) {
    super(control.state);
    this.ring = ring;
    this.control = control;
    this.postsInProgress = control.dispatcher.arrivals.postsInProgress;
    this.room = new RoomWait(control);
  }

  @Override
  public boolean tryEnqueue(C command) {
    return tryAddPlain(0, command) || super.tryEnqueue(command);
  }

  @Override
  public void enqueue(C command) {
    if (!tryAddPlain(reserved, command)) {
      super.enqueue(command);
    }
  }

  /** There is no owner to give it up. */
  @Override
  public void handOver() {}

  @Override
  boolean tryAddWithoutEntry(C command) {
    return tryAddPlain(reserved, command);
  }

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
    Role.noteParkedFor(() -> !turnstile.isLocked() || ring.tryReserve(ring.tail() + reserved));
    try {
      return ManagedBlocking.call(
          () -> turnstile.tryLock(deadline.remainingNanos(), TimeUnit.NANOSECONDS));
    } finally {
      Role.noteParkedFor(null);
    }
  }

  /**
   * The usual case, which allocates nothing: this thread has a slot in the latest epoch already, so
   * the slot before its new one is of that epoch too. Returns false, having added nothing, if
   * anything is otherwise. The first try stands apart from the loop, since it then compiles to much
   * quicker code.
   */
  private boolean tryAddPlain(long spare, C command) {
    requireNonNull(command, "command is null");
    long start = ring.tail();
    SlotRing.Segment segment = ring.slots.segmentAt(start);
    // Room comes before the permit, so that no slot is claimed which an abort has left full.
    LastAdds.Last own = start + spare < segment.end() ? ring.permit : null;
    return (own != null && own.isCurrent() && tryAddAt(own, segment, start, command))
        || tryAddTakingThePermit(spare, command);
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  private boolean tryAddTakingThePermit(long spare, C command) {
    LastAdds.Last own = ring.lastAdds.ofCurrentThread();
    for (boolean hasLost = false; ; hasLost = true) {
      long start = ring.tail();
      if (!ring.tryReserve(start + 1 + spare) || !tryTakePermit(own)) {
        return false;
      }
      if (tryAddAt(own, ring.slots.segmentAt(start), start, command)) {
        return true;
      }
      if (hasLost) {
        Thread.yield(); // The tail is that busy only in a flood, whose consumer may need this core.
      }
    }
  }

  /** Returns whether a plain command may be added. The permit is then kept, if that is safe. */
  private boolean tryTakePermit(LastAdds.Last own) {
    ring.permit = own;
    EpochLink link = queue.epochs.latest();
    boolean mayAdd = own.isIn(link.epoch) && !link.epoch.hasFailed() && !mayRefuse();
    if (!mayAdd || queue.epochs.oldest() != link) {
      ring.revokePermit();
    }
    return mayAdd;
  }

  /** Returns false, after a pause, if another producer was first. */
  private boolean tryAddAt(LastAdds.Last own, SlotRing.Segment segment, long start, C command) {
    postsInProgress.begin();
    try {
      if (ring.tryAddAt(segment, start, command)) {
        if (ring.permit == own) {
          own.extend(start, start + 1);
          ring.announce();
        } else {
          followUp(own, start);
        }
        return true;
      }
    } finally {
      postsInProgress.end();
    }
    Spin.backOff(BACKOFF_SPINS);
    return false;
  }

  /** After a plain command was added without the permit. */
  private void followUp(LastAdds.Last own, long start) {
    refuseIfSealed(start, start + 1);
    own.extend(start, start + 1);
    signal(own, start);
  }

  private boolean mayRefuse() {
    return queue.isDraining || !queue.closing.isOpen();
  }

  private @Nullable Receipt tryAddLeaving(long spare, Entry<C> entry) {
    FailureCount failureCount = queue.faults.openFailureCount();
    while (true) {
      long start = ring.tail();
      long end = start + entry.slots();
      EpochLink link = queue.epochs.latest();
      Failure owed = ring.lastAdds.owed(); // After the link: a reset's failure is then visible.
      Failure failure = owed != null ? owed : link.epoch.failure();
      boolean hasRoom = ring.tryReserve(end + spare);
      if (failure != null || mayRefuse()) {
        ring.revokePermit(); // Once one thread has been refused, no other may be accepted.
        requireOpen();
      }
      if (failure != null) {
        ring.lastAdds.markTold(failure);
        throw refusalFor(failure, entry);
      }
      if (!hasRoom) {
        return null;
      }
      postsInProgress.begin();
      try {
        if (ring.tryAddAt(start, entry, link)) {
          entry.isAccepted = end <= queue.closing.limit();
          refuseIfSealed(start, end);
          ring.onAccepted(link.epoch);
          signal(ring.lastAdds.note(link.epoch, start, end), start);
          return new Receipt(link.epoch, failureCount, start, end);
        }
      } finally {
        postsInProgress.end();
      }
    }
  }

  private void refuseIfSealed(long start, long end) {
    if (end > queue.closing.limit()) {
      queue.slots.clear(start, start + 1);
      requireOpen();
    }
  }

  /** Neither a directive nor a slot that is to be skipped may wait for the device. */
  private void signal(LastAdds.Last own, long start) {
    ring.announce();
    EpochLink link = queue.epochs.latest();
    if (ring.hasDirectiveFrom(start)
        || !own.isIn(link.epoch) // Its own has failed, and has been reset.
        || link.epoch.hasFailed()
        || !queue.closing.isOpen()
        || (queue.epochs.oldest() != link && queue.isStuck())) {
      control.alert();
    }
  }
}
