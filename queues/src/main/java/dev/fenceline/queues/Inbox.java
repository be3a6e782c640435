package dev.fenceline.queues;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Hands elements from any thread to one reader at a time, in order, except while room is being
 * made. Adding is wait-free and allocates nothing, which no library queue offers together. In
 * return it is never checked for room: each element is in it at most once, and {@link #makeRoomFor}
 * is told how many there may be.
 *
 * <p>An adder takes an index and then fills that slot. Between the two steps the reader can see
 * neither it nor later elements, so every adder must wake the reader afterwards.
 *
 * <p>More room is a new ring, and the old ones stay. An adder may still use an old ring only for an
 * element which that ring had room for. Links in the elements would need no room, but the collector
 * has to rescan each old object that gets a new reference, which costs more than all the rest.
 */
public final class Inbox<E> {
  private static final int FIRST_SIZE = 16;
  private static final int GROWTH = 8;
  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);

  private final Ring oldest = new Ring(FIRST_SIZE);

  /** Replaced by one thread at a time, after it has linked the successor for the reader. */
  private volatile Ring newest = oldest;

  /** One thread at a time, before the last of that many elements can be added. */
  public void makeRoomFor(int elements) {
    while (newest.slots.length < elements) {
      Ring larger = new Ring(GROWTH * newest.slots.length);
      newest.next = larger;
      newest = larger;
    }
  }

  /** The store is volatile. It pairs with the load in {@link #poll}, and precedes the wake-up. */
  public void add(E element) {
    Ring ring = newest;
    SLOT.setVolatile(ring.slots, ring.indexOf(ring.tail.getAndAdd(1)), (Object) element);
  }

  /** Returns the oldest element, or null if none is visible yet. Never waits for an adder. */
  @SuppressWarnings("unchecked") // Only elements are stored.
  public @Nullable E poll() {
    for (Ring ring = oldest; ring != null; ring = ring.next) {
      long head = ring.head.getPlain();
      Object element = (Object) SLOT.getVolatile(ring.slots, ring.indexOf(head));
      if (element != null) {
        ring.slots[ring.indexOf(head)] = null;
        ring.head.setPlain(head + 1);
        return (E) element;
      }
    }
    return null;
  }

  /** The reader only. False also while an adder is between its two steps. */
  public boolean isEmpty() {
    for (Ring ring = oldest; ring != null; ring = ring.next) {
      if (ring.tail.get() != ring.head.getPlain()) {
        return false;
      }
    }
    return true;
  }

  private static final class Ring {
    final @Nullable Object[] slots;

    /** Raised by adders. */
    final PaddedLong tail = new PaddedLong(0);

    /** The reader's own. */
    final PaddedLong head = new PaddedLong(0);

    /** Written once, by the thread that makes room. */
    volatile @Nullable Ring next;

    Ring(int size) {
      slots = new Object[size];
    }

    int indexOf(long count) {
      return (int) count & (slots.length - 1);
    }
  }
}
