package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Empties a run of published slots of a {@link SlotRing}, for one thread at a time. It is written
 * for every slot, so it has a cache line to itself.
 */
public final class SlotReader<E> extends SlotReaderFields {
  long after1, after2, after3, after4, after5, after6, after7;

  /** Starts at a position, with nothing to read until the limit is raised. */
  public void open(SlotRing<E> ring, long start) {
    slots = ring.slots;
    mask = ring.mask;
    position = start;
    limit = start;
  }

  /** Lets go of the ring. */
  public void close() {
    slots = SlotRing.UNALLOCATED;
    limit = position;
  }

  public long position() {
    return position;
  }

  public long limit() {
    return limit;
  }

  public void setLimit(long end) {
    limit = end;
  }

  public boolean hasNext() {
    return position < limit;
  }

  /**
   * Hands on the elements up to the limit or the end of the lap, until the condition holds or the
   * word is not zero. An element counts as read before it is handed on. Faster than {@link #next},
   * since the loop stays in registers.
   */
  public void drain(Consumer<? super E> consumer, BooleanSupplier stop, PaddedLong pause) {
    @Nullable Object[] ring = slots;
    int first = SlotRing.indexOf(position, mask);
    int end = (int) Math.min(first + limit - position, SlotRing.PAD + mask + 1);
    int next = first;
    try {
      while (next < end && !stop.getAsBoolean() && pause.get() == 0) {
        consumer.accept(requireNonNull(SlotRing.take(ring, next++)));
      }
    } finally {
      position += next - first;
    }
  }

  public @Nullable E next() {
    return SlotRing.take(slots, SlotRing.indexOf(position++, mask));
  }
}

abstract class SlotReaderFields extends Padded {
  @Nullable Object[] slots = SlotRing.UNALLOCATED;
  int mask;
  long position;
  long limit;
}
