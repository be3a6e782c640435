package dev.fenceline.queues;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A ring of slots, addressed by positions that only rise. It starts small and grows with its
 * backlog, so that many queues with a few commands each take little memory.
 *
 * <p>Growing copies nothing, since a reader may be emptying slots meanwhile. The ring is a list of
 * ever larger segments, each a ring of its own for one stretch of positions. Only the newest is
 * open. Its limit rises as the reader frees slots. A writer that needs more than fits freezes that
 * limit, and the next segment starts there.
 *
 * <pre>
 *   open --(a writer finds it full)--&gt; frozen --(any writer adds a successor)--&gt; old
 * </pre>
 *
 * <p>Both steps are compare-and-sets, and whoever finds a frozen segment takes the second. So any
 * number of writers may reserve at once, and none waits for another. A position is published only
 * after it has been reserved, so whoever has learnt of a position also sees its segment.
 *
 * <p>The first segment is part of an array that other rings share: see {@link SlotAllocator}.
 */
public final class SlotRing<E> {
  // The first segment has an eighth of the capacity, within these bounds, and never more than all.
  private static final int SMALLEST_FIRST = 8;
  private static final int LARGEST_FIRST = 32;

  private static final int GROWTH = 16;

  /** Unused slots at each end keep a later array's header and neighbours off its busy lines. */
  private static final int PADDING = 32;

  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
  private static final VarHandle NEWEST =
      Handles.of(MethodHandles.lookup(), "newest", Segment.class);

  /** Takes the stores of writers that race with a release, and are about to be refused. */
  private static final Segment RELEASED = new Segment(new Object[1], 0, 1, 0, null);

  static {
    RELEASED.limit = Long.MAX_VALUE;
  }

  private final int capacity;
  private final Segment first;

  /** Replaced by any writer, and by {@link #release}. */
  private volatile Segment newest;

  public SlotRing(int capacity, long firstPosition, SlotAllocator allocator) {
    int full = powerOfTwoAtLeast(capacity);
    int wanted = Math.max(SMALLEST_FIRST, Math.min(LARGEST_FIRST, full / 8));
    this.capacity = capacity;
    this.first = allocator.newSegment(Math.min(wanted, full), firstPosition);
    this.newest = first;
  }

  public static int powerOfTwoAtLeast(int value) {
    return value <= 1 ? 1 : Integer.highestOneBit(value - 1) << 1;
  }

  /** Whether the positions before this one have been reserved already. */
  public boolean isReserved(long end) {
    return end <= newest.limit;
  }

  /**
   * Any writer: gives slots to the positions before an end, and to as many more as fit. Returns
   * false if that would exceed the capacity. Lock-free.
   *
   * @param freed the slots before this position are empty again
   */
  public boolean tryReserve(long end, long freed) {
    while (!isReserved(end)) {
      if (end > freed + capacity) {
        return false;
      }
      Segment last = openSegment();
      long limit = last.limit;
      long fitting = Math.min(freed + capacity, Math.max(freed, last.start) + last.size());
      if (limit >= 0 && limit < end) {
        last.tryMoveLimit(limit, end <= fitting ? fitting : ~Math.max(limit, fitting));
      }
    }
    return true;
  }

  /** Any thread: grows the ring to its capacity, after which it never allocates. */
  @SuppressWarnings("ReferenceEquality")
  public void growFully() {
    for (Segment last = openSegment();
        last != RELEASED && last.size() < capacity;
        last = openSegment()) {
      long limit = last.limit;
      last.tryMoveLimit(limit, limit < 0 ? limit : ~limit);
    }
  }

  /** How many slots the newest segment has. */
  public int size() {
    return newest.size();
  }

  /** Any thread, once no slot will be read again: lets go of the ring's memory. */
  public void release() {
    newest = RELEASED;
    first.empty();
  }

  /** A volatile load of a reserved slot. */
  @SuppressWarnings("unchecked") // Only elements are stored.
  public @Nullable E peek(long position) {
    Segment segment = segmentAt(position);
    return (E) (Object) SLOT.getVolatile(segment.slots, segment.indexOf(position));
  }

  /** A release store to a reserved slot, which pairs with {@link #peek}. */
  public void put(long position, @Nullable E element) {
    Segment segment = segmentAt(position);
    SLOT.setRelease(segment.slots, segment.indexOf(position), (Object) element);
  }

  /** Empties a slot, and returns what it held. It has no ordering. */
  public @Nullable E take(long position) {
    Segment segment = segmentAt(position);
    return take(segment.slots, segment.indexOf(position));
  }

  /**
   * For a writer that has been refused: empties the slots from {@code start} up to, and not
   * including, {@code end}. It may have filled them after a release had emptied the first segment.
   * A release stores {@code newest} and then empties, while this empties and then loads that. So
   * one of the two empties the very slots that the writer filled.
   */
  @SuppressWarnings("ReferenceEquality")
  public void clear(long start, long end) {
    for (long position = start; position < end; position++) {
      put(position, null);
    }
    if (newest == RELEASED) {
      first.empty();
    }
  }

  /** The segment of a reserved position. */
  public Segment segmentAt(long position) {
    Segment segment = newest;
    while (position < segment.start) {
      segment = requireNonNull(segment.previous);
    }
    return segment;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Only elements are stored.
  static <E> @Nullable E take(@Nullable Object[] slots, int index) {
    E element = (E) slots[index];
    slots[index] = null; // The ring must not keep a finished element reachable.
    return element;
  }

  /** The newest segment, after adding one if that is frozen. */
  private Segment openSegment() {
    Segment last = newest;
    if (last.limit >= 0) {
      return last;
    }
    int size = (int) Math.min((long) GROWTH * last.size(), powerOfTwoAtLeast(capacity));
    Object[] slots = new Object[size + 2 * PADDING];
    NEWEST.compareAndSet(this, last, new Segment(slots, PADDING, size, last.end(), last));
    return newest;
  }

  /** The slots of the positions from a start up to a limit. */
  public static final class Segment {
    private static final VarHandle LIMIT = Handles.of(MethodHandles.lookup(), "limit", long.class);

    // A position's slot is at offset + (position & mask).
    public final @Nullable Object[] slots;
    public final int offset;
    public final int mask;

    private final long start;
    private final @Nullable Segment previous;

    /**
     * The first position that is not reserved, or its complement once frozen. Any writer moves it.
     */
    private volatile long limit;

    Segment(
        @Nullable Object[] slots, int offset, int size, long start, @Nullable Segment previous) {
      this.slots = slots;
      this.offset = offset;
      this.mask = size - 1;
      this.start = start;
      this.limit = start;
      this.previous = previous;
    }

    /** A plain store to a reserved slot. Something else must publish it. */
    public void set(long position, @Nullable Object element) {
      slots[indexOf(position)] = element;
    }

    /** A release store to a reserved slot, which pairs with {@link #peek}. */
    public void setRelease(long position, Object element) {
      SLOT.setRelease(slots, indexOf(position), element);
    }

    /** A volatile store to a reserved slot, which pairs with {@link #peek}. */
    public void setVolatile(long position, Object element) {
      SLOT.setVolatile(slots, indexOf(position), element);
    }

    int indexOf(long position) {
      return offset + ((int) position & mask);
    }

    /** The index after the last slot, where a lap ends. */
    int endIndex() {
      return offset + size();
    }

    /** The first position that does not belong to this segment, so far. */
    public long end() {
      long seen = limit;
      return seen < 0 ? ~seen : seen;
    }

    private int size() {
      return mask + 1;
    }

    /** Otherwise the rings that share its array would keep its elements reachable. */
    private void empty() {
      Arrays.fill(slots, offset, endIndex(), null);
    }

    private void tryMoveLimit(long expected, long next) {
      LIMIT.compareAndSet(this, expected, next);
    }
  }
}
