package dev.fenceline.executor.core;

import dev.fenceline.queues.SystemParker;
import java.util.List;

/** Lets tests in other packages reach a lane. */
public final class DispatchInternals {
  private DispatchInternals() {}

  public static <C> FastForward<C> timeOf(ScheduledQueue<C> scheduled) {
    return new FastForward<>(() -> List.of(scheduled.scheduler), SystemParker.INSTANCE);
  }
}
