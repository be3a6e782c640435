package dev.fenceline.executor.dispatch;

import dev.fenceline.queues.SystemParker;
import java.util.List;

/** Lets tests in other packages reach a lane. */
public final class DispatchInternals {
  private DispatchInternals() {}

  public static <C> FastForward<C> timeOf(Feed<C> feed) {
    return new FastForward<>(() -> List.of(feed.lane), SystemParker.INSTANCE);
  }
}
