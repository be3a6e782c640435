package dev.fenceline.device.host;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import dev.fenceline.device.Batch;
import org.jspecify.annotations.Nullable;

/** The batches on one hardware queue: from whoever dispatches, to the queue's thread. */
final class BatchRing {
  static final int SIZE = 256;

  /** The wait strategy is never asked to wait. This one does nothing on publish. */
  private final RingBuffer<Entry> ring =
      RingBuffer.createSingleProducer(Entry::new, SIZE, new BusySpinWaitStrategy());

  /** The last entry removed. Released by the queue's thread, and acquired by tryNext. */
  private final Sequence removed = new Sequence();

  BatchRing() {
    ring.addGatingSequences(removed);
  }

  /** One thread at a time. Unlike next, tryNext lets that thread change. */
  boolean offer(Batch<Runnable> batch) {
    try {
      long sequence = ring.tryNext();
      ring.get(sequence).batch = batch;
      ring.publish(sequence); // A release, which pairs with getCursor in peek.
      return true;
    } catch (InsufficientCapacityException full) {
      return false;
    }
  }

  /** The queue's thread only. */
  @Nullable Batch<Runnable> peek() {
    long head = removed.get() + 1;
    return head <= ring.getCursor() ? ring.get(head).batch : null;
  }

  /** The queue's thread only, after a peek that found a batch. */
  void remove() {
    long head = removed.get() + 1;
    ring.get(head).batch = null;
    removed.set(head);
  }

  private static final class Entry {
    @Nullable Batch<Runnable> batch;
  }
}
