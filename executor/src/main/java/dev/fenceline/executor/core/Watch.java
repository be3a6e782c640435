package dev.fenceline.executor.core;

import dev.fenceline.queues.Waiter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** At most one registration at a time. For one thread at a time. */
final class Watch {
  private final Runnable action;
  private @Nullable Waiter waiter;

  Watch(Runnable action) {
    this.action = action;
  }

  void start(Function<Runnable, Waiter> register) {
    stop();
    waiter = register.apply(action);
  }

  /** For a change that came just too soon to be watched for. */
  void fire() {
    action.run();
  }

  void stop() {
    if (waiter != null) {
      waiter.cancel();
      waiter = null;
    }
  }
}
