package dev.fenceline.executor.core;

import dev.fenceline.queues.Parker;

/** One job on one hardware queue, which one {@link Worker} does from its start to its end. */
interface Duty {
  default void attach() {}

  /** Returns nanoseconds until it is next due, unless the worker is woken for it. */
  long serve();

  /** None of this duty's calls to the hardware queue is running afterwards, or starts. */
  default void detach(Parker parker) {}
}
