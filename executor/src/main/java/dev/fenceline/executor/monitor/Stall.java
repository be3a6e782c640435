package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.Monitored;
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
public record Stall(Kind kind, long position, String detail, List<StackTraceElement> stack) {
  /** The API's exception has a constant of each name, and explains it. */
  public enum Kind {
    LONG_COMMAND,
    LONG_CALLBACK,
    DEVICE_NOT_CONSUMING,
    UNSIGNALLED_TIMELINE,
    WAIT_CYCLE,
    EXTERNAL_WAIT
  }

  /** Makes the API's exception. The API passes this in, so that no inner package depends on it. */
  public interface ExceptionFactory<X extends RuntimeException> {
    X create(String message, Kind kind, String queueName, long position, Duration age);
  }

  Stall(Kind kind, long position, String detail) {
    this(kind, position, detail, List.of());
  }

  static List<StackTraceElement> stackOf(@Nullable Thread thread) {
    return thread == null ? List.of() : List.of(thread.getStackTrace());
  }

  <X extends RuntimeException> X toException(
      Monitored queue, Duration age, ExceptionFactory<X> exceptions) {
    String message =
        "%s has stood at position %d for %d ms: %s%s"
            .formatted(
                queue,
                position,
                age.toMillis(),
                detail,
                EnqueueSite.describe(queue.siteAt(position)));
    X exception = exceptions.create(message, kind, queue.name(), position, age);
    exception.setStackTrace(stack.toArray(StackTraceElement[]::new));
    return exception;
  }
}
