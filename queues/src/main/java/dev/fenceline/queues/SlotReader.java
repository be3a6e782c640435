package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Empties a run of published slots of a {@link SlotRing}, for one thread at a time. It is written
 * for every slot, so it has a cache line to itself.
 */
public final class SlotReader<E> extends SlotReaderFields<E> {
  long after1, after2, after3, after4, after5, after6, after7;

  /** Starts at a position, with nothing to read until the limit is raised. */
  public void open(SlotRing<E> source, long start) {
    ring = source;
    position = start;
    limit = start;
  }

  /** Lets go of the ring. */
  public void close() {
    ring = null;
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
   * Hands on the elements up to the limit or the end of a lap or a segment, until the condition
   * holds or the word is not zero. An element counts as read before it is handed on. Faster than
   * {@link #next}, since the loop stays in registers.
   */
  @SuppressWarnings("NullAway") // A published slot is full.
  public void drain(Consumer<? super E> consumer, BooleanSupplier stop, PaddedLong pause) {
    SlotRing.Segment segment = requireNonNull(ring).segmentAt(position);
    @Nullable Object[] slots = segment.slots;
    int first = segment.indexOf(position);
    int end = (int) Math.min(first + Math.min(limit, segment.end()) - position, segment.endIndex());
    int next = first;
    try {
      while (next < end && !stop.getAsBoolean() && pause.get() == 0) {
        consumer.accept(SlotRing.take(slots, next++));
      }
    } finally {
      position += next - first;
    }
  }

  public @Nullable E peek() {
    return requireNonNull(ring).peek(position);
  }

  public @Nullable E next() {
    return requireNonNull(ring).take(position++);
  }
}

abstract class SlotReaderFields<E> extends Padded {
  @Nullable SlotRing<E> ring;
  long position;
  long limit;
}
