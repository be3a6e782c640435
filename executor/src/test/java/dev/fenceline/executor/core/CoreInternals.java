package dev.fenceline.executor.core;

import dev.fenceline.queues.SystemParker;
import java.util.List;

/** What tests in other packages need of the core. */
public final class CoreInternals {
  private CoreInternals() {}

  public static <C> FastForward<C> timeOf(QueueControl<C> queue) {
    return new FastForward<>(() -> List.of(queue.dispatcher), SystemParker.INSTANCE);
  }

  /** Call this while no thread holds the token. */
  public static int batchesInFlight(QueueControl<?> queue) {
    return ((DriverQueue<?>) queue.scheduled).inFlight().size();
  }

  public static void announce(QueueControl<?> queue) {
    queue.state.ring.announce();
  }
}
