package dev.fenceline.executor.monitor;

import dev.fenceline.executor.StallException;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.failure.EnqueueSite;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with a queue that stands still.
 *
 * @param kind which kind of stall it is
 * @param position the slot to blame
 * @param detail completes the sentence "queue 'x' has stood at position 3 for 2000 ms: ..."
 * @param stack that of the thread which is running the slot, or empty
 */
record Stall(
    StallException.Kind kind, long position, String detail, List<StackTraceElement> stack) {
  Stall(StallException.Kind kind, long position, String detail) {
    this(kind, position, detail, List.of());
  }

  static List<StackTraceElement> stackOf(@Nullable Thread thread) {
    return thread == null ? List.of() : List.of(thread.getStackTrace());
  }

  StallException toException(QueueState<?> queue, Duration age) {
    String message =
        "%s has stood at position %d for %d ms: %s%s"
            .formatted(
                queue,
                position,
                age.toMillis(),
                detail,
                EnqueueSite.describe(queue.sites.at(position)));
    StallException exception = new StallException(message, kind, queue.name, position, age);
    exception.setStackTrace(stack.toArray(StackTraceElement[]::new));
    return exception;
  }
}
