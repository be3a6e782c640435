package dev.fenceline.queues;

import org.jspecify.annotations.Nullable;

/**
 * A ring of slots, addressed by positions that only rise. A {@link SlotWriter} fills it and {@link
 * SlotReader}s empty it. It orders nothing itself.
 */
public final class SlotRing<E> {
  /** Unused slots at each end keep the array's header and neighbours off the busy cache lines. */
  static final int PAD = 32;

  static final Object[] UNALLOCATED = {};
  static final Object[] RELEASED = {};

  final int mask;

  /**
   * Written by the writer before it publishes its first position, and by {@link
   * SlotWriter#release}.
   */
  @Nullable Object[] slots = UNALLOCATED;

  /** Makes a ring that takes no memory until its writer is given a limit. */
  public SlotRing(int minimumSize) {
    mask = powerOfTwoAtLeast(minimumSize) - 1;
  }

  public static int powerOfTwoAtLeast(int value) {
    return value <= 1 ? 1 : Integer.highestOneBit(value - 1) << 1;
  }

  /** Empties a slot, and returns what it held. */
  public @Nullable E take(long position) {
    return take(slots, indexOf(position, mask));
  }

  /** Empties the slots from {@code start} up to, and not including, {@code end}. */
  public void clear(long start, long end) {
    for (long position = start; position < end; position++) {
      put(slots, indexOf(position, mask), null);
    }
  }

  @Nullable Object[] allocate() {
    if (slots == UNALLOCATED) {
      slots = new Object[mask + 1 + 2 * PAD];
    }
    return slots;
  }

  /** Does nothing to a ring that has been released. */
  static void put(@Nullable Object[] slots, int index, @Nullable Object element) {
    if (index < slots.length) {
      slots[index] = element;
    }
  }

  static int indexOf(long position, int mask) {
    return PAD + ((int) position & mask);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Only the writer stores here.
  static <E> @Nullable E take(@Nullable Object[] slots, int index) {
    E element = (E) slots[index];
    slots[index] = null; // The ring must not keep a finished element reachable.
    return element;
  }
}
