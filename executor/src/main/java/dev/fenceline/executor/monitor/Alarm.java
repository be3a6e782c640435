package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A reason to run the rescue hook.
 *
 * @param queue where the failure stands, or null if in no queue
 * @param failure what went wrong
 */
record Alarm(@Nullable QueueState<?> queue, Failure failure) {
  /** The hook is only shown the failure. It is still the producer's to collect. */
  <X extends RuntimeException> X toException(ExceptionFactory<X> exceptions) {
    return failure.toException(queue == null ? failure.origin() : queue.name, exceptions);
  }
}
