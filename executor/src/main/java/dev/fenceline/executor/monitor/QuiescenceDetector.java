package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.Monitored;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Tells closing queues when their executor has run all that it can of the commands accepted so far,
 * any of which might signal a timeline. A callback may block for any time, so it does not count.
 * One look serves all who asked before it began, so that a thousand closes do not make a thousand.
 */
public final class QuiescenceDetector {
  private final Supplier<List<Monitored>> queues;

  /** Raised by closing threads. */
  private final AtomicLong asked = new AtomicLong();

  /** The tickets up to this one have been answered. Written under the lock. */
  private volatile long answered;

  // Guarded by the lock, for which nobody waits: they all look again soon.
  private final ReentrantLock lock = new ReentrantLock();
  private long askedByThen;

  /** Each queue's tail at that time. Weak, since the closes that asked may end in other ways. */
  private final Map<Monitored, Long> accepted = new WeakHashMap<>();

  public QuiescenceDetector(Supplier<List<Monitored>> queues) {
    this.queues = queues;
  }

  long takeTicket() {
    return asked.incrementAndGet();
  }

  boolean hasCome(long ticket) {
    if (answered < ticket && lock.tryLock()) {
      try {
        look();
      } finally {
        lock.unlock();
      }
    }
    return answered >= ticket;
  }

  private void look() {
    if (askedByThen == answered) {
      askedByThen = asked.get();
      accepted.clear();
      queues.get().forEach(queue -> accepted.put(queue, queue.acceptedTail()));
    }
    accepted.entrySet().removeIf(work -> work.getKey().settled() >= work.getValue());
    List<Hold> holds = new ArrayList<>();
    for (Monitored queue : accepted.keySet()) {
      if (!isOver(queue)) {
        Hold hold = Hold.of(queue);
        if (hold == null) {
          return;
        }
        holds.add(hold);
      }
    }
    // As in a WaitGraph, except that other closes may be failing their queues meanwhile.
    if (holds.stream().allMatch(hold -> hold.stillHolds() || isSkipped(hold))) {
      answered = askedByThen;
    }
  }

  private static boolean isOver(Monitored queue) {
    return queue.isComplete();
  }

  private static boolean isSkipped(Hold hold) {
    return hold.queue().skips(hold.position());
  }
}
