package dev.fenceline.executor.dispatch;

import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Waiter;
import org.jspecify.annotations.Nullable;

/** At most one registration on a counter at a time. For one thread at a time. */
final class Watch {
  private final Runnable action;
  private @Nullable Waiter waiter;

  Watch(Runnable action) {
    this.action = action;
  }

  void start(Counter counter, long point) {
    stop();
    waiter = counter.whenReached(point, action);
  }

  void stop() {
    if (waiter != null) {
      waiter.cancel();
      waiter = null;
    }
  }
}
