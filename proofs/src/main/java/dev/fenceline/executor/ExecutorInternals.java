package dev.fenceline.executor;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.runtime.Engine;
import org.jspecify.annotations.Nullable;

/** What the proofs need of the executor that its users cannot reach. */
public final class ExecutorInternals {
  private ExecutorInternals() {}

  /** The public face of an engine, which may have no threads and settings of a test's choice. */
  public static <C> WorkExecutor<C> wrap(Engine<C> engine) {
    return new WorkExecutor<>(engine);
  }

  /** The failure that a complete event reports, without collecting it. */
  public static @Nullable Failure failureOf(Event event) {
    return event.point().failure();
  }

  public static long positionOf(Event event) {
    return event.point().position;
  }

  /** How many threads, queues and futures are registered to wait for this queue. */
  public static int waitersOn(SoftwareQueue<?> queue) {
    return queue.control().state.progress.waiterCount();
  }
}
