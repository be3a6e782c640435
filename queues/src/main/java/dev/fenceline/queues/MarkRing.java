package dev.fenceline.queues;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One bit for each slot of a ring: any thread marks a position, and one reader finds and erases the
 * marks. A mark that comes too late for the reader shows up again one lap on.
 */
public final class MarkRing {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);
  private static final VarHandle WORDS = Handles.of(MethodHandles.lookup(), "words", long[].class);
  private static final long[] RELEASED = {};

  private final int mask;

  /** Made by the first thread that marks, and replaced by {@link #release}. */
  private volatile long @Nullable [] words;

  /** Makes a ring that takes no memory until the first mark. */
  public MarkRing(int minimumSize) {
    mask = Math.max(1, SlotRing.powerOfTwoAtLeast(minimumSize) / Long.SIZE) - 1;
  }

  /** A volatile update, which pairs with the volatile loads of {@link #firstMarked}. */
  public void mark(long position) {
    if (words == null) {
      WORDS.compareAndSet(this, (long[]) null, new long[mask + 1]);
    }
    long[] seen = words;
    if (seen != RELEASED) {
      long unused = (long) WORD.getAndBitwiseOr(seen, indexOf(position), 1L << position);
    }
  }

  /** Any thread, once the reader has ended: lets go of the memory. Later marks do nothing. */
  public void release() {
    words = RELEASED;
  }

  /**
   * Returns the first marked position at or after {@code start}, or {@code end} if that is less.
   */
  public long firstMarked(long start, long end) {
    if (words == null) {
      return end;
    }
    for (long position = start; position < end; position = (position | (Long.SIZE - 1)) + 1) {
      long ahead = wordAt(position) >>> position;
      if (ahead != 0) {
        return Math.min(end, position + Long.numberOfTrailingZeros(ahead));
      }
    }
    return end;
  }

  public void erase(long position) {
    if (words != null && (wordAt(position) & (1L << position)) != 0) {
      long unused = (long) WORD.getAndBitwiseAnd(words, indexOf(position), ~(1L << position));
    }
  }

  private long wordAt(long position) {
    return (long) WORD.getVolatile(words, indexOf(position));
  }

  private int indexOf(long position) {
    return (int) (position / Long.SIZE) & mask;
  }
}
