package dev.fenceline.executor;

import dev.fenceline.executor.runtime.Engine;

/** What the proofs need of the executor that its users cannot reach. */
public final class ExecutorInternals {
  private ExecutorInternals() {}

  /** The public face of an engine, which may have no threads and settings of a test's choice. */
  public static <C> WorkExecutor<C> wrap(Engine<C> engine) {
    return new WorkExecutor<>(engine);
  }

  /** How many threads, queues and futures are registered to wait for this queue. */
  public static int waitersOn(SoftwareQueue<?> queue) {
    return queue.control().state.progress.waiterCount();
  }
}
