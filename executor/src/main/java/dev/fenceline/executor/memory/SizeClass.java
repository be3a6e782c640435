package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.Point;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The released buffers of one size. For the lock's holder only.
 *
 * <p>Nothing registers with a release, so that costs its queue nothing. One stream's releases
 * settle in order, and an acquire looks at the oldest of a few streams in turn.
 */
final class SizeClass<B> {
  /** Those whose release has been seen to settle. */
  final Deque<Pooled<B>> idle = new ArrayDeque<>();

  /** The others by their stream, oldest first. The stream that was looked at last comes last. */
  private final Map<Object, Deque<Pooled<B>>> pending = new LinkedHashMap<>();

  private int pendingCount;

  int pendingCount() {
    return pendingCount;
  }

  void add(Pooled<B> pooled) {
    Object stream = requireNonNull(pooled.lastRelease).stream();
    pending.computeIfAbsent(stream, key -> new ArrayDeque<>(2)).add(pooled);
    pendingCount++;
  }

  /** The one that a stream has released last, or null. */
  @Nullable Pooled<B> takeOf(@Nullable Object stream) {
    Deque<Pooled<B>> own = pending.get(stream);
    return own == null ? null : onTaken(own.removeLast(), own);
  }

  /** Null if none is pending. */
  @Nullable Pooled<B> takeOldestPending() {
    if (pending.isEmpty()) {
      return null;
    }
    Deque<Pooled<B>> first = pending.values().iterator().next();
    return onTaken(first.removeFirst(), first);
  }

  /** Finds the releases that have settled, in up to so many streams. */
  void collectSettled(int streams) {
    for (int left = Math.min(streams, pending.size()); left > 0; left--) {
      Object stream = pending.keySet().iterator().next();
      Deque<Pooled<B>> own = requireNonNull(pending.remove(stream));
      while (!own.isEmpty() && usesOf(own.getFirst()).isOver()) {
        own.getFirst().lastRelease = null;
        idle.add(own.removeFirst());
        pendingCount--;
      }
      if (!own.isEmpty()) {
        pending.put(stream, own);
      }
    }
  }

  /** The oldest release of each stream. */
  Stream<Point> nextToSettle() {
    return pending.values().stream().map(own -> usesOf(own.getFirst()));
  }

  Stream<Pooled<B>> all() {
    return Stream.concat(idle.stream(), pending.values().stream().flatMap(Deque::stream));
  }

  private Pooled<B> onTaken(Pooled<B> pooled, Deque<Pooled<B>> rest) {
    pendingCount--;
    if (rest.isEmpty()) {
      pending.remove(requireNonNull(pooled.lastRelease).stream());
    }
    return pooled;
  }

  private static Point usesOf(Pooled<?> pooled) {
    return requireNonNull(pooled.lastRelease).uses();
  }
}
