package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Waiter;
import java.util.Iterator;
import java.util.LinkedHashMap;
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

  /** Those whose release has been seen to settle, oldest first. */
  final IntrusiveList<Pooled<B>> idle = new IntrusiveList<>();

  int idleCount;

  private final Map<Object, Pending> byStream = new LinkedHashMap<>();

  /** Any thread may give it an action, which the lock's next holder then runs. */
  private final Executor underTheLock;

  SizeClass(Executor underTheLock) {
    this.underTheLock = underTheLock;
  }

  /** Moves a buffer here. If this runs out of memory, repeat it before any other call. */
  void add(Pooled<B> pooled) {
    Release last = pooled.lastRelease;
    if (last == null) {
      pooled.unlink();
      idle.addLast(pooled);
      idleCount++;
      return;
    }
    Pending own = byStream.computeIfAbsent(last.stream(), Pending::new);
    if (own.buffers.isEmpty()) {
      underTheLock.execute(own);
    }
    pooled.unlink();
    own.buffers.addLast(pooled);
    pooled.pending = own;
  }

  /** Moves one of its buffers to another list. That comes first, since the rest may allocate. */
  void moveTo(IntrusiveList<Pooled<B>> list, Pooled<B> pooled) {
    Pending from = pooled.pending;
    pooled.pending = null;
    pooled.unlink();
    list.addLast(pooled);
    idleCount += (list == idle ? 1 : 0) - (from == null ? 1 : 0);
    if (from != null && from.buffers.isEmpty()) {
      byStream.remove(from.stream);
      from.stopWatching();
    }
  }

  /** The one that a stream has released last, or null. */
  @Nullable Pooled<B> latestOf(@Nullable Object stream) {
    Pending own = byStream.get(stream);
    return own == null ? null : own.buffers.peekLast();
  }

  /**
   * Returns the oldest pending buffer, or null. It prefers one that queued work alone will free,
   * since a wait for any other may close a cycle. Next it prefers one that no queue is waiting for
   * yet, or a single command that is stuck would come to hold every queue that got its buffer.
   */
  @Nullable Pooled<B> choosePending() {
    if (byStream.size() <= 1) {
      return oldestPending();
    }
    Pooled<B> best = null;
    int lowestRisk = Integer.MAX_VALUE;
    Iterator<Pending> oldestFirst = byStream.values().iterator();
    for (int i = 0; i < MOST_CONSIDERED && lowestRisk > 0 && oldestFirst.hasNext(); i++) {
      Pooled<B> oldest = requireNonNull(oldestFirst.next().buffers.first());
      int risk = (oldest.isBehindAnOutsideWait() ? 2 : 0) + (oldest.isAwaited() ? 1 : 0);
      if (risk < lowestRisk) {
        best = oldest;
        lowestRisk = risk;
      }
    }
    return best;
  }

  /** One of its buffers, or null if it has none. */
  @Nullable Pooled<B> firstBuffer() {
    return idle.isEmpty() ? oldestPending() : idle.first();
  }

  private @Nullable Pooled<B> oldestPending() {
    return byStream.isEmpty() ? null : byStream.values().iterator().next().buffers.first();
  }

  /** The buffers that one stream has released, oldest first. It is listed while it has any. */
  final class Pending implements Runnable {
    private final IntrusiveList<Pooled<B>> buffers = new IntrusiveList<>();
    private final Object stream;
    private @Nullable Waiter watch;

    private Pending(Object stream) {
      this.stream = stream;
    }

    /** Makes the settled buffers idle, and watches the next. It is safe to repeat. */
    @Override
    public void run() {
      for (Pooled<B> oldest = buffers.first(); oldest != null; oldest = buffers.first()) {
        Point uses = requireNonNull(oldest.lastRelease).uses();
        Leaf obstacle = uses.isOver() ? null : uses.settled().firstIncomplete();
        if (obstacle != null) {
          stopWatching();
          watch = obstacle.whenSettling(() -> underTheLock.execute(this));
          return;
        }
        oldest.lastRelease = null;
        oldest.awaited = null;
        oldest.outsideWaits = null;
        moveTo(idle, oldest);
      }
    }

    private void stopWatching() {
      if (watch != null) {
        watch.cancel();
      }
    }
  }
}
