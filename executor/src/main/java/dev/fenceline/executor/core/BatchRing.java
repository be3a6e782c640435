package dev.fenceline.executor.core;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import dev.fenceline.device.Batch;
import org.jspecify.annotations.Nullable;

/** The batches in an {@link Outbox}. For the worker that calls the driver, unless stated. */
final class BatchRing<C> {
  /** Enough to amortize the token, and few enough to leave the device's own limit in charge. */
  private static final int SIZE = 32;

  /** The wait strategy is never asked to wait. This one does nothing on publish. */
  private final RingBuffer<Entry<C>> ring =
      RingBuffer.createSingleProducer(Entry::new, SIZE, new BusySpinWaitStrategy());

  /**
   * The last entry removed. The worker releases it, which pairs with the load in {@link #isEmpty}.
   */
  private final Sequence removed = new Sequence();

  BatchRing() {
    ring.addGatingSequences(removed);
  }

  boolean offer(Batch<C> batch) {
    try {
      long sequence = ring.tryNext();
      ring.get(sequence).batch = batch;
      ring.publish(sequence); // A release, which pairs with getCursor in isEmpty.
      return true;
    } catch (InsufficientCapacityException full) {
      return false;
    }
  }

  /** Any thread. */
  boolean isEmpty() {
    return removed.get() >= ring.getCursor();
  }

  @Nullable Batch<C> peek() {
    long head = removed.get() + 1;
    return head <= ring.getCursor() ? ring.get(head).batch : null;
  }

  /** Call this after a peek that found a batch. */
  void remove() {
    long head = removed.get() + 1;
    ring.get(head).batch = null;
    removed.set(head);
  }

  private static final class Entry<C> {
    @Nullable Batch<C> batch;
  }
}
