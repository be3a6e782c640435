package dev.fenceline.executor.memory;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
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
 *   (room) --&gt; acquired --(release)--&gt; pending --(that has settled)--&gt; idle --&gt; (freed)
 *                 ^                       |                             |
 *                 +--(in its own stream, or behind a wait)--------------+
 * </pre>
 */
final class Stock<B> {
  private final long limit;
  private final IdentityHashMap<B, Pooled<B>> byIdentity = new IdentityHashMap<>();
  private final NavigableMap<Long, SizeClass<B>> classes = new TreeMap<>();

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

  /** What an acquire is to do. */
  sealed interface Offer<B> {}

  /** It has acquired a buffer, and must wait for its last release unless that is of its stream. */
  record Reused<B>(Pooled<B> pooled) implements Offer<B> {}

  /** It has the room for a new buffer. */
  record Room<B>() implements Offer<B> {}

  /** It must free some idle buffers, and then ask again. */
  record ToFree<B>(List<Pooled<B>> buffers) implements Offer<B> {}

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
    Pooled<B> found = own.takeOf(stream);
    found = found != null ? found : own.idle.pollLast();
    if (found != null) {
      return reuse(found, stream);
    }
    if (allocatedBytes + size <= limit) {
      allocatedBytes += size;
      return new Room<>();
    }
    return takeAtTheLimit(size, own, stream);
  }

  void addNew(B buffer, long size) {
    if (byIdentity.putIfAbsent(buffer, new Pooled<>(buffer, size, acquires() + 1)) != null) {
      throw new IllegalStateException(
          "the pool's allocate function returned a buffer that the pool has already: make a new one");
    }
    acquiredBytes += size;
    peakBytes = Math.max(peakBytes, allocatedBytes);
    allocations++;
  }

  /** Returns the buffer if the pool is closed. The caller must then free it. */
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
    pooled.acquiredFor = null;
    pooled.isAcquired = false;
    acquiredBytes -= pooled.size;
    if (isClosed) {
      return byIdentity.remove(buffer);
    }
    classOf(pooled.size).add(pooled);
    return null;
  }

  void onFreed(long bytes) {
    allocatedBytes -= bytes;
  }

  /** The caller must free them. */
  List<Pooled<B>> takeIdleDownTo(long bytes) {
    takeInNews();
    return takeIdle(allocatedBytes - bytes);
  }

  /** Returns the released buffers, which the caller must free. */
  List<Pooled<B>> close() {
    isClosed = true;
    List<Pooled<B>> released =
        classes.values().stream().flatMap(each -> each.takeAll().stream()).toList();
    classes.clear();
    released.forEach(pooled -> byIdentity.remove(pooled.buffer));
    return released;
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
      return new ToFree<>(takeIdle(lacking));
    }
    // A larger buffer would keep bytes from the caller's next request, so it has to settle first.
    Pooled<B> pending = own.takePending();
    return pending == null ? null : reuse(pending, stream);
  }

  private Offer<B> reuse(Pooled<B> pooled, @Nullable Object stream) {
    Release last = pooled.lastRelease;
    if (last != null && last.stream() != stream) {
      if (last.uses().isOver()) {
        pooled.lastRelease = null;
      } else {
        reusesBehindAWait++;
        pooled.onAwaited(last.uses());
      }
    }
    pooled.outsideWaits = null;
    pooled.isAcquired = true;
    acquiredBytes += pooled.size;
    reuses++;
    pooled.serial = acquires();
    return new Reused<>(pooled);
  }

  /** Takes out idle buffers, the largest first, until they have so many bytes or none is left. */
  private List<Pooled<B>> takeIdle(long wanted) {
    List<Pooled<B>> taken = new ArrayList<>();
    long bytes = 0;
    for (SizeClass<B> sizeClass : classes.descendingMap().values()) {
      while (bytes < wanted && !sizeClass.idle.isEmpty()) {
        Pooled<B> pooled = sizeClass.idle.removeFirst();
        byIdentity.remove(pooled.buffer);
        taken.add(pooled);
        bytes += pooled.size;
      }
    }
    return taken;
  }

  private long idleBytes() {
    return classes.entrySet().stream()
        .mapToLong(each -> each.getKey() * each.getValue().idle.size())
        .sum();
  }

  /** A release that is just settling is posted again, for the next look. */
  private void takeInNews() {
    for (int left = news.size(); left > 0; left--) {
      news.remove().run();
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
