package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.monitor.Stall;
import dev.fenceline.executor.monitor.StallWatch;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * What to do about a queue that has stood still for a deadline, for {@link
 * ExecutorBuilder#watchdog}. Each stall is reported once, and only for the queue that is to blame:
 * not for those that wait for it, or for their turn behind it. A deadline of less than a
 * millisecond is refused with an {@link IllegalArgumentException}.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Watchdog {
  final StallWatch.Settings<StallException> settings;

  private Watchdog(StallWatch.Settings<StallException> settings) {
    this.settings = settings;
  }

  /**
   * Logs each stall, and lets the queue go on waiting.
   *
   * @param deadline how long a queue may stand still
   * @return the watchdog
   * @throws IllegalArgumentException if that is less than a millisecond
   */
  public static Watchdog reportAfter(Duration deadline) {
    return logging(deadline, false);
  }

  /**
   * Logs each stall, and fails the queue with it as the cause. Its events fail at once, and {@link
   * Event#settled} tells when a running command has ended. Queues behind such a command then get a
   * deadline of their own.
   *
   * @param deadline how long a queue may stand still
   * @return the watchdog
   * @throws IllegalArgumentException if that is less than a millisecond
   */
  public static Watchdog failAfter(Duration deadline) {
    return logging(deadline, true);
  }

  /**
   * The same watchdog, with a listener in place of the log. The listener runs on the watchdog's own
   * thread and may use the whole API, though no other stall is found meanwhile.
   *
   * @param listener takes each stall
   * @return a changed copy
   */
  public Watchdog onStall(Consumer<? super StallException> listener) {
    return new Watchdog(
        new StallWatch.Settings<>(
            settings.deadlineNanos(),
            settings.fails(),
            settings.exceptions(),
            requireNonNull(listener, "listener is null")));
  }

  @Override
  public String toString() {
    return "Watchdog[%s after %s]"
        .formatted(
            settings.fails() ? "fail" : "report", Duration.ofNanos(settings.deadlineNanos()));
  }

  private static Watchdog logging(Duration deadline, boolean fails) {
    return new Watchdog(
        new StallWatch.Settings<>(
            Periods.toNanos("deadline", deadline),
            fails,
            Watchdog::toException,
            stall -> Log.warn("a queue has stalled", stall)));
  }

  private static StallException toException(
      String message, Stall.Kind kind, String queueName, long position, Duration age) {
    return new StallException(
        message, StallException.Kind.valueOf(kind.name()), queueName, position, age);
  }
}
