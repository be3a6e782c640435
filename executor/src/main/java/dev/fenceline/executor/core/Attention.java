package dev.fenceline.executor.core;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.Padded;
import org.jspecify.annotations.Nullable;

/**
 * What a device thread that fetches its own work does between two dispatches. It writes this when
 * it changes, and callers read it to choose how to wait. Only speed depends on it.
 */
final class Attention extends Padded {
  /** The queue whose tail it is watching, so that a caller need not summon it. */
  private volatile @Nullable QueueState<?> followed;

  /** Whether it has found nothing to do, and so may be asleep. */
  private volatile boolean idle = true;

  /** What it has deferred a wait for. Only that thread need see this, so it has no ordering. */
  private @Nullable Point awaited;

  /** Whether its last slice has paused, so that there is no reason to linger. That thread's own. */
  private boolean hasPaused;

  void onPaused() {
    hasPaused = true;
  }

  void afterDispatch(long delay, @Nullable QueueState<?> toFollow, @Nullable Point deferredSource) {
    if (hasPaused) {
      hasPaused = false;
    }
    if (awaited != deferredSource) {
      awaited = deferredSource;
    }
    if (followed != toFollow) {
      followed = toFollow;
    }
    if (idle != (delay == HardwareQueue.NEVER)) {
      idle = !idle;
    }
  }

  boolean follows(QueueState<?> queue) {
    return followed == queue;
  }

  boolean isIdle() {
    return idle;
  }

  /** Whether a slice has paused, a deferred wait is met, or the followed queue has a new slot. */
  boolean seesNews() {
    if (hasPaused) {
      return true;
    }
    Point source = awaited;
    if (source != null) {
      return source.isSettled();
    }
    QueueState<?> queue = followed;
    return queue != null && queue.acceptedTail() != queue.submission.horizon();
  }
}
