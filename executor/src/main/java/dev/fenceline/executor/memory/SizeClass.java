package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.Waiter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The released buffers of one size. For the lock's holder only.
 *
 * <p>One stream's releases settle in order, so only the oldest of each is watched. The thread that
 * settles it takes no lock, and only lists that stream for the next holder to look at. It does that
 * before the settling shows, so whoever has seen a release settle finds its buffer idle.
 */
final class SizeClass<B> {
  /** This keeps an acquire quick however many releases are pending. */
  private static final int MOST_CONSIDERED = 16;

  /** Those whose release has been seen to settle. */
  final Deque<Pooled<B>> idle = new ArrayDeque<>();

  private final Map<Object, Pending> byStream = new LinkedHashMap<>();

  /** Any thread may give it an action, which the lock's next holder then runs. */
  private final Executor underTheLock;

  SizeClass(Executor underTheLock) {
    this.underTheLock = underTheLock;
  }

  void add(Pooled<B> pooled) {
    Pending own =
        byStream.computeIfAbsent(requireNonNull(pooled.lastRelease).stream(), Pending::new);
    own.buffers.add(pooled);
    if (own.buffers.size() == 1) {
      own.collectSettled();
    }
  }

  /** The one that a stream has released last, or null. */
  @Nullable Pooled<B> takeOf(@Nullable Object stream) {
    Pending own = byStream.get(stream);
    return own == null ? null : own.onTaken(own.buffers.removeLast());
  }

  /**
   * Returns the oldest pending buffer, or null. It prefers one that queued work alone will free,
   * since a wait for any other may close a cycle. Next it prefers one that no queue is waiting for
   * yet, or a single command that is stuck would come to hold every queue that got its buffer.
   */
  @Nullable Pooled<B> takePending() {
    if (byStream.size() <= 1) {
      return takeOldestPending();
    }
    Pending best = null;
    int lowestRisk = Integer.MAX_VALUE;
    Iterator<Pending> oldestFirst = byStream.values().iterator();
    for (int i = 0; i < MOST_CONSIDERED && lowestRisk > 0 && oldestFirst.hasNext(); i++) {
      Pending next = oldestFirst.next();
      Pooled<B> oldest = next.buffers.getFirst();
      int risk = (oldest.isBehindAnOutsideWait() ? 2 : 0) + (oldest.isAwaited() ? 1 : 0);
      if (risk < lowestRisk) {
        best = next;
        lowestRisk = risk;
      }
    }
    return requireNonNull(best).onTaken(best.buffers.removeFirst());
  }

  List<Pooled<B>> takeAll() {
    List<Pooled<B>> all = new ArrayList<>(idle);
    idle.clear();
    for (Pooled<B> next = takeOldestPending(); next != null; next = takeOldestPending()) {
      all.add(next);
    }
    return all;
  }

  private @Nullable Pooled<B> takeOldestPending() {
    Pending first = byStream.isEmpty() ? null : byStream.values().iterator().next();
    return first == null ? null : first.onTaken(first.buffers.removeFirst());
  }

  /** The buffers that one stream has released, oldest first. It is listed while it has any. */
  private final class Pending {
    final Deque<Pooled<B>> buffers = new ArrayDeque<>(2);
    private final Object stream;
    private @Nullable Waiter watch;

    Pending(Object stream) {
      this.stream = stream;
    }

    void collectSettled() {
      while (!buffers.isEmpty()) {
        Point uses = requireNonNull(buffers.getFirst().lastRelease).uses();
        Leaf obstacle = uses.isOver() ? null : uses.settled().firstIncomplete();
        if (obstacle != null) {
          stopWatching();
          watch = obstacle.whenSettling(() -> underTheLock.execute(this::collectSettled));
          return;
        }
        Pooled<B> settled = onTaken(buffers.removeFirst());
        settled.lastRelease = null;
        settled.awaited = null;
        settled.outsideWaits = null;
        idle.add(settled);
      }
    }

    Pooled<B> onTaken(Pooled<B> pooled) {
      if (buffers.isEmpty()) {
        byStream.remove(stream);
        stopWatching();
      }
      return pooled;
    }

    private void stopWatching() {
      if (watch != null) {
        watch.cancel();
      }
    }
  }
}
