package dev.fenceline.executor.trace;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fixed number of records, which any thread appends to and any may read meanwhile. Once it is
 * full, further records are counted and dropped, so nothing is ever overwritten under a reader.
 *
 * <p>A thread claims a block of records with one atomic addition, and fills it alone, so threads
 * rarely meet on a cache line. Its blocks double in size, which bounds what a short-lived thread
 * wastes. A record's last word is stored with release, and a reader acquires it first.
 */
public final class RecordBuffer {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);
  private static final Kind[] KINDS = Kind.values();
  private static final int WORDS = 5;
  private static final int NOWHERE = -1;
  private static final int REFERENCES = 2;
  private static final int LARGEST_BLOCK = 256;

  private final int capacity;
  private final long[] words;
  private final @Nullable Object[] references;
  private final ThreadLocal<Block> blocks = ThreadLocal.withInitial(Block::new);

  // Any writer adds to these.
  private final AtomicLong claimed = new AtomicLong();
  private final LongAdder dropped = new LongAdder();

  /**
   * Set by the first writer that finds no room, so that the others end there too, and leave no gap.
   */
  private volatile boolean full;

  RecordBuffer(int capacity) {
    this.capacity = capacity;
    this.words = new long[WORDS * capacity];
    this.references = new Object[REFERENCES * capacity];
  }

  /** Never blocks, and allocates only on a thread's first call and when drops first contend. */
  @SuppressWarnings("EnumOrdinal") // It never leaves this class.
  void write(
      Kind kind,
      Track track,
      long start,
      long end,
      long position,
      int count,
      @Nullable Object subject) {
    Block block = blocks.get();
    if (full || (block.next == block.end && !claim(block))) {
      dropped.increment();
      return;
    }
    int index = block.next++;
    block.trackAt = keep(track, block.trackAt, REFERENCES * index);
    int subjectAt =
        subject == null ? NOWHERE : keep(subject, block.subjectAt, REFERENCES * index + 1);
    if (subject != null) {
      block.subjectAt = subjectAt;
    }
    words[WORDS * index] = start;
    words[WORDS * index + 1] = end;
    words[WORDS * index + 2] = position;
    words[WORDS * index + 3] = pair(block.trackAt, subjectAt);
    WORD.setRelease(words, WORDS * index + 4, pair(count, kind.ordinal() + 1));
  }

  /** The records so far. Each thread's are in the order written. */
  public Stream<TraceRecord> read() {
    return IntStream.range(0, (int) Math.min(capacity, claimed.get()))
        .filter(index -> lastWordOf(index) != 0)
        .mapToObj(this::recordAt);
  }

  public long dropped() {
    return dropped.sum();
  }

  /**
   * Returns where the object is kept. A store dirties a card for the garbage collector, so a run of
   * one object shares its first.
   */
  private int keep(Object object, int last, int free) {
    if (last != NOWHERE && references[last] == object) {
      return last;
    }
    references[free] = object;
    return free;
  }

  private static long pair(int high, int low) {
    return ((long) high << Integer.SIZE) | Integer.toUnsignedLong(low);
  }

  private boolean claim(Block block) {
    long first = claimed.getAndAdd(block.size);
    if (first >= capacity) {
      full = true;
      return false;
    }
    block.next = (int) first;
    block.end = Math.min(capacity, block.next + block.size);
    block.size = Math.min(LARGEST_BLOCK, 2 * block.size);
    return true;
  }

  private long lastWordOf(int index) {
    return (long) WORD.getAcquire(words, WORDS * index + 4);
  }

  private TraceRecord recordAt(int index) {
    long last = lastWordOf(index);
    long places = words[WORDS * index + 3];
    return new TraceRecord(
        KINDS[(int) last - 1],
        (Track) requireNonNull(references[(int) (places >> Integer.SIZE)]),
        words[WORDS * index],
        words[WORDS * index + 1],
        words[WORDS * index + 2],
        (int) (last >> Integer.SIZE),
        (int) places == NOWHERE ? null : references[(int) places]);
  }

  /** One thread's own. The collector may move two side by side, hence the padding. */
  private static final class Block extends Padded {
    int next;
    int end;
    int size = 1;
    int trackAt = NOWHERE;
    int subjectAt = NOWHERE;
  }
}
