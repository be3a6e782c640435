package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.IntrusiveList;
import java.util.IdentityHashMap;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of one pool, and the choice among them. For the holder of the pool's lock only. It
 * calls no user's code.
 *
 * <pre>
 *   (room) --&gt; acquired --&gt; returned --&gt; pending --(has settled)--&gt; idle --&gt; (freed)
 *                 ^                        |                         |
 *                 +--(in its own stream, or behind a wait)-----------+
 * </pre>
 *
 * <p>A full heap must lose no buffer. So each step allocates before it moves a buffer, and the list
 * of returned buffers takes one without allocating. The lock's next holder sorts those into their
 * size classes, and repeats whatever an earlier holder could not finish.
 */
final class Stock<B> {
  private final long limit;
  private final IdentityHashMap<B, Pooled<B>> byIdentity = new IdentityHashMap<>();
  private final NavigableMap<Long, SizeClass<B>> classes = new TreeMap<>();

  private final IntrusiveList<Pooled<B>> returned = new IntrusiveList<>();

  /** What the threads that settle releases have left to do. Any thread adds to it. */
  private final Queue<Runnable> news = new ConcurrentLinkedQueue<>();

  private final Runnable onNews;
  private boolean isClosed;

  /** It counts a buffer from before it is allocated until after it has been freed. */
  private long allocatedBytes;

  private long acquiredBytes;
  private long peakBytes;
  private long allocations;
  private long reuses;
  private long reusesBehindAWait;

  /**
   * What an acquire is to do. A buffer means that it has acquired that one, and must wait for the
   * last release unless that is of its own stream.
   */
  sealed interface Offer<B> permits Pooled, Room, ToFree, HeldBack {}

  /** It has the room for a new buffer. */
  record Room<B>() implements Offer<B> {}

  /** It must free some idle buffers, and then ask again. */
  record ToFree<B>(IntrusiveList<Pooled<B>> buffers) implements Offer<B> {}

  /** It must leave the pool to an older acquire for a while, and then ask again. */
  record HeldBack<B>(long nanos) implements Offer<B> {}

  /** The action runs on any thread, once a release may have settled. It must not block. */
  Stock(long limit, Runnable onNews) {
    this.onNews = onNews;
    this.limit = limit;
  }

  void requireOpen() {
    if (isClosed) {
      throw new IllegalStateException("the buffer pool is closed: make another");
    }
  }

  /** How many buffers it has handed out. */
  long acquires() {
    return allocations + reuses;
  }

  /**
   * Whether a size fits beside the buffers that have been in use since the pool's count of acquires
   * was at the given number, or earlier.
   */
  boolean fitsBesideUsesUpTo(long acquires, long size) {
    takeInNews();
    long inUse =
        byIdentity.values().stream()
            .filter(
                each -> each.serial <= acquires && (each.isAcquired || each.lastRelease != null))
            .mapToLong(each -> each.size)
            .sum();
    return inUse + size <= limit;
  }

  /** Returns null if it has to wait. */
  @Nullable Offer<B> take(long size, @Nullable Object stream) {
    takeInNews();
    SizeClass<B> own = classOf(size);
    Pooled<B> found = own.latestOf(stream);
    found = found != null ? found : own.idle.peekLast();
    if (found != null) {
      return reuse(own, found, stream);
    }
    if (allocatedBytes + size <= limit) {
      Offer<B> room = new Room<>();
      allocatedBytes += size;
      return room;
    }
    return takeAtTheLimit(size, own, stream);
  }

  Pooled<B> addNew(B buffer, long size) {
    Pooled<B> pooled = new Pooled<>(buffer, size, acquires() + 1);
    if (byIdentity.putIfAbsent(buffer, pooled) != null) {
      throw new IllegalStateException(
          "the pool's allocate function returned a buffer that the pool has already: make a new one");
    }
    acquiredBytes += size;
    peakBytes = Math.max(peakBytes, allocatedBytes);
    allocations++;
    return pooled;
  }

  /** Returns what {@link #putBack} does. */
  @Nullable Pooled<B> release(B buffer, Release release) {
    Pooled<B> pooled = byIdentity.get(buffer);
    if (pooled == null) {
      throw new IllegalArgumentException(
          "this %s is not of this pool, or was released before and has been freed: release the very object that acquire returned, once"
              .formatted(buffer.getClass().getName()));
    }
    if (!pooled.isAcquired) {
      throw new IllegalStateException(
          "a buffer of %d bytes has been released already: release it once, against all its queues"
              .formatted(pooled.size));
    }
    pooled.lastRelease = release.after(pooled.lastRelease, pooled.acquiredFor);
    return putBack(pooled);
  }

  /**
   * Takes an acquired buffer back, with the last release that it has, and allocates nothing.
   * Returns the buffer if the pool is closed. The caller must then free it.
   */
  @Nullable Pooled<B> putBack(Pooled<B> pooled) {
    pooled.acquiredFor = null;
    pooled.isAcquired = false;
    acquiredBytes -= pooled.size;
    if (isClosed) {
      return byIdentity.remove(pooled.buffer);
    }
    returned.addLast(pooled);
    return null;
  }

  /** Once the pool is closed, takes out a released buffer for the caller to free. */
  @Nullable Pooled<B> takeUnwanted() {
    Pooled<B> pooled = returned.poll();
    if (pooled != null) {
      byIdentity.remove(pooled.buffer);
    }
    return pooled;
  }

  /** Leaves a buffer that could not be freed to the next close. */
  void putBackUnfreed(Pooled<B> pooled) {
    returned.addLast(pooled);
  }

  void onFreed(long bytes) {
    allocatedBytes -= bytes;
  }

  /** The caller must free them. */
  IntrusiveList<Pooled<B>> takeIdleDownTo(long bytes) {
    takeInNews();
    return takeIdle(allocatedBytes - bytes).buffers;
  }

  /** Every released buffer is unwanted from now on. It is safe to repeat. */
  void close() {
    isClosed = true;
    for (SizeClass<B> sizeClass : classes.values()) {
      for (Pooled<B> next = sizeClass.firstBuffer(); next != null; next = sizeClass.firstBuffer()) {
        sizeClass.moveTo(returned, next);
      }
    }
  }

  PoolStats stats() {
    takeInNews();
    long idle = idleBytes();
    return new PoolStats(
        limit,
        allocatedBytes,
        acquiredBytes,
        idle,
        peakBytes,
        allocations,
        reuses,
        reusesBehindAWait);
  }

  private @Nullable Offer<B> takeAtTheLimit(long size, SizeClass<B> own, @Nullable Object stream) {
    long lacking = allocatedBytes + size - limit;
    if (idleBytes() >= lacking) {
      return takeIdle(lacking);
    }
    // A larger buffer would keep bytes from the caller's next request, so it has to settle first.
    Pooled<B> pending = own.choosePending();
    return pending == null ? null : reuse(own, pending, stream);
  }

  private Pooled<B> reuse(SizeClass<B> own, Pooled<B> pooled, @Nullable Object stream) {
    Release last = pooled.lastRelease;
    try {
      own.moveTo(returned, pooled);
      if (last != null && last.stream() != stream) {
        if (last.uses().isOver()) {
          pooled.lastRelease = null;
        } else {
          pooled.onAwaited(last.uses());
          reusesBehindAWait++;
        }
      }
    } catch (OutOfMemoryError full) {
      onNews.run(); // Nothing watches a returned buffer, so a blocked caller has to sort it in.
      throw full;
    }
    pooled.unlink();
    pooled.outsideWaits = null;
    pooled.isAcquired = true;
    acquiredBytes += pooled.size;
    reuses++;
    pooled.serial = acquires();
    return pooled;
  }

  /** Takes out idle buffers, the largest first, until they have so many bytes or none is left. */
  private ToFree<B> takeIdle(long wanted) {
    ToFree<B> taken = new ToFree<>(new IntrusiveList<>());
    long bytes = 0;
    for (SizeClass<B> sizeClass : classes.descendingMap().values()) {
      while (bytes < wanted && !sizeClass.idle.isEmpty()) {
        Pooled<B> pooled = requireNonNull(sizeClass.idle.first());
        sizeClass.moveTo(taken.buffers, pooled);
        byIdentity.remove(pooled.buffer);
        bytes += pooled.size;
      }
    }
    return taken;
  }

  private long idleBytes() {
    return classes.entrySet().stream()
        .mapToLong(each -> each.getKey() * each.getValue().idleCount)
        .sum();
  }

  /** A release that is just settling is posted again, for the next look. */
  private void takeInNews() {
    while (!isClosed && !returned.isEmpty()) {
      Pooled<B> pooled = requireNonNull(returned.first());
      classOf(pooled.size).add(pooled);
    }
    for (int left = news.size(); left > 0; left--) {
      news.element().run();
      news.remove();
    }
  }

  private void post(Runnable action) {
    news.add(action);
    onNews.run();
  }

  private SizeClass<B> classOf(long size) {
    return classes.computeIfAbsent(size, key -> new SizeClass<>(this::post));
  }
}
