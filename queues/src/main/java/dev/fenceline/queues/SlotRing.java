package dev.fenceline.queues;

import org.jspecify.annotations.Nullable;

/**
 * A ring of slots addressed by positions that only rise. It orders nothing itself: the writer's
 * publication of a position hands the slot to a reader, and the reader's hands it back.
 */
public final class SlotRing<E> {
  /** Unused slots at each end keep the array's header and neighbours off the busy cache lines. */
  private static final int PAD = 32;

  private static final Object[] UNALLOCATED = {};

  private final int mask;

  /** Written once by the writer, before it publishes its first position. */
  private @Nullable Object[] slots = UNALLOCATED;

  /** Makes a ring that takes no memory until {@link #allocate}. */
  public SlotRing(int minimumSize) {
    mask = powerOfTwoAtLeast(minimumSize) - 1;
  }

  public static int powerOfTwoAtLeast(int value) {
    return value <= 1 ? 1 : Integer.highestOneBit(value - 1) << 1;
  }

  /** The writer calls this before its first {@link #put}. Later calls do nothing. */
  public void allocate() {
    if (slots.length == 0) {
      slots = new Object[mask + 1 + 2 * PAD];
    }
  }

  public void put(long position, E element) {
    slots[indexOf(position)] = element;
  }

  /** Empties a slot, so that the ring does not keep its element reachable. */
  @SuppressWarnings("unchecked") // Only put stores here.
  public @Nullable E take(long position) {
    @Nullable Object[] ring = slots;
    int index = indexOf(position);
    E element = (E) ring[index];
    ring[index] = null;
    return element;
  }

  /** Empties the slots from {@code start} up to, and not including, {@code end}. */
  public void clear(long start, long end) {
    for (long position = start; position < end; position++) {
      slots[indexOf(position)] = null;
    }
  }

  private int indexOf(long position) {
    return PAD + ((int) position & mask);
  }
}
