package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.QueueState;
import java.util.List;

/** What the proofs need of a close's reasoning, without its timed waits. */
public final class WatchInternals {
  private WatchInternals() {}

  public static boolean isAtRest(QueueState<?> queue) {
    return new WaitGraph().isAtRest(List.of(queue.control()));
  }
}
