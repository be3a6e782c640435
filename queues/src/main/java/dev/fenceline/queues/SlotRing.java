package dev.fenceline.queues;

import org.jspecify.annotations.Nullable;

/**
 * A ring of slots with one writer, addressed by positions that only rise. The writer's volatile
 * store of the tail hands slots to a reader. The writer learns elsewhere which have come back, and
 * sets its limit accordingly.
 *
 * <p>The writer's rules, whatever they are, are cached here as a <em>permit</em>, so that appending
 * touches this object and nothing else. Whoever changes something that the writer must notice
 * stores that change, revokes the permit, and only then reads the tail. The writer stores the tail
 * and then looks at its permit. All of it is volatile, so one of the two sees the other.
 */
public final class SlotRing<E> {
  /** Unused slots at each end keep the array's header and neighbours off the busy cache lines. */
  private static final int PAD = 32;

  private static final Object[] UNALLOCATED = {};

  private final int mask;

  /** Written by the writer. */
  private final PaddedLong tail = new PaddedLong(0);

  /** Written once by the writer, before it publishes its first position. */
  private @Nullable Object[] slots = UNALLOCATED;

  /** The writer's own: positions below this are free. */
  private long limit;

  /** The writer grants it to itself, and any thread clears it. */
  private volatile @Nullable Thread permit;

  /** Makes a ring that takes no memory until it is given a limit. */
  public SlotRing(int minimumSize) {
    mask = powerOfTwoAtLeast(minimumSize) - 1;
  }

  public static int powerOfTwoAtLeast(int value) {
    return value <= 1 ? 1 : Integer.highestOneBit(value - 1) << 1;
  }

  /** Any thread. A volatile load, which pairs with the store in {@link #append}. */
  public long tail() {
    return tail.get();
  }

  /** Any thread: whether it is the writer, has its permit, and has room. */
  public boolean mayAppend() {
    return permit == Thread.currentThread() && hasRoom();
  }

  /** The writer only. */
  public boolean hasRoom() {
    return tail.getPlain() < limit;
  }

  /** The writer only, with room. Returns whether it still has its permit afterwards. */
  public boolean append(@Nullable E element) {
    long position = tail.getPlain();
    slots[indexOf(position)] = element;
    tail.set(position + 1);
    return permit != null;
  }

  /** The writer only. */
  public void setLimit(long firstTaken) {
    if (slots.length == 0) {
      slots = new Object[mask + 1 + 2 * PAD];
    }
    limit = firstTaken;
  }

  /** The writer only. It must check its rules afterwards, and revoke if they do not hold. */
  public void grantPermit() {
    permit = Thread.currentThread();
  }

  /** Any thread. */
  public void revokePermit() {
    if (permit != null) {
      permit = null;
    }
  }

  /** Empties a slot, so that the ring does not keep its element reachable. */
  @SuppressWarnings("unchecked") // Only append stores here.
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
