package dev.fenceline.queues;

import org.jspecify.annotations.Nullable;

/**
 * Cuts the first segments of many {@link SlotRing}s from a few shared arrays. For one thread at a
 * time.
 *
 * <p>After a store of a reference, G1 rescans the 512 bytes around it. An array of its own would
 * lie among its queue's other objects, whose rescan would cost more than the enqueue. Here several
 * rings share one rescan, which finds little but nulls, and the array's header stays in the cache.
 *
 * <p>No part is handed out twice, so a late store can never reach another ring. An array is
 * collected with the last of its rings, and is small so that a long-lived one keeps little alive.
 */
public final class SlotAllocator {
  private static final int ARRAY_LENGTH = 512;

  /** Unused slots at each end keep the array's header and its neighbours off its busy lines. */
  private static final int PADDING = 16;

  private @Nullable Object[] array = {};
  private int used;

  SlotRing.Segment newSegment(int size, long start) {
    if (used + size > array.length - PADDING) {
      array = new Object[ARRAY_LENGTH + 2 * PADDING];
      used = PADDING;
    }
    used += size;
    return new SlotRing.Segment(array, used - size, size, start, null);
  }
}
