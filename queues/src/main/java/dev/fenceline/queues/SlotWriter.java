package dev.fenceline.queues;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a {@link SlotRing}. Its volatile store of the tail hands slots to a reader. It
 * learns elsewhere which have come back, and reserves more accordingly.
 *
 * <p>The writer's rules, whatever they are, are cached here as a <em>permit</em>, so that appending
 * touches one cache line and the slot. Whoever changes something that the writer must notice stores
 * that change, revokes the permit, and only then reads the tail. The writer stores the tail and
 * then looks at its permit. All of it is volatile, so one of the two sees the other.
 */
public final class SlotWriter<E> extends SlotWriterFields {
  long after1, after2, after3, after4, after5, after6, after7;

  private final SlotRing<E> ring;

  public SlotWriter(SlotRing<E> ring, long firstPosition) {
    this.ring = ring;
    this.tail = firstPosition;
  }

  /** Any thread. A volatile load, which pairs with the store in {@link #append}. */
  public long tail() {
    return tail;
  }

  /** Any thread: whether it is the writer, has its permit, and has room. */
  public boolean mayAppend() {
    return permit == Thread.currentThread() && tail < limit;
  }

  /** The writer only: whether that many slots are known to be free, without a look at the ring. */
  public boolean hasRoomFor(int count) {
    return tail + count <= limit;
  }

  /** The writer only: see {@link SlotRing#tryReserve}. */
  public boolean tryReserve(int count, long freed) {
    if (!ring.tryReserve(tail + count, freed)) {
      return false;
    }
    segment = ring.segmentAt(tail);
    limit = segment.end();
    return true;
  }

  /** Like {@link #append}, for at least one element. A reader sees all of them or none. */
  public boolean appendAll(List<E> elements) {
    int count = elements.size();
    for (int i = 0; i < count; i++) {
      ring.put(tail + i, elements.get(i));
    }
    long end = tail + count;
    tail = end;
    return hasPermit();
  }

  /** The writer only, with room. Returns whether it still has its permit afterwards. */
  public boolean append(@Nullable E element) {
    long position = tail;
    SlotRing.Segment into = segment;
    into.slots[into.indexOf(position)] = element;
    tail = position + 1;
    return hasPermit();
  }

  private boolean hasPermit() {
    return permit != null;
  }

  /**
   * Any thread, once no slot will be read again: lets go of the ring's memory. It needs no
   * ordering, since a writer that races with it is about to be refused, and may store into either
   * segment.
   */
  public void release() {
    ring.release();
    segment = SlotRing.RELEASED;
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
}

abstract class SlotWriterFields extends Padded {

  /** Written by the writer. */
  volatile long tail;

  /** The writer grants it to itself, and any thread clears it. */
  volatile @Nullable Thread permit;

  // The writer's own, until the ring is released.
  SlotRing.Segment segment = SlotRing.RELEASED;
  long limit;
}
