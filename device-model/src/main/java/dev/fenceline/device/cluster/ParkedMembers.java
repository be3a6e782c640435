package dev.fenceline.device.cluster;

import dev.fenceline.queues.Parker;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The members of one group that are parked on one phase.
 *
 * <p>No wake-up is lost: a member stores itself here and then loads the phase and the broken state,
 * while whoever changes one of those does so with a volatile store and then looks here.
 */
final class ParkedMembers {
  /** Each member writes its own element. */
  private final AtomicReferenceArray<@Nullable Thread> threads;

  /** Each member raises and lowers it. It spares the scan while all of them spin. */
  private final AtomicInteger count = new AtomicInteger();

  private final Parker parker;

  ParkedMembers(int members, Parker parker) {
    this.threads = new AtomicReferenceArray<>(members);
    this.parker = parker;
  }

  void add(int rank) {
    threads.set(rank, Thread.currentThread());
    count.incrementAndGet();
  }

  void remove(int rank) {
    count.decrementAndGet();
    threads.set(rank, null);
  }

  void wakeAll() {
    if (count.get() > 0) {
      for (int rank = 0; rank < threads.length(); rank++) {
        Thread thread = threads.get(rank);
        if (thread != null) {
          parker.unpark(thread);
        }
      }
    }
  }
}
