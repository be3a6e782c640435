package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.FailureRequest;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.PendingBatches;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.failure.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The watchdog's duty. It samples the queues, so they pay nothing for it, and takes one that it
 * finds the same for a whole deadline to have stalled. For one thread at a time.
 */
public final class StallWatch {
  private static final long LOOKS_PER_DEADLINE = 8;
  private static final long SHORTEST_PAUSE_NANOS = 1_000_000;
  private static final long LONGEST_PAUSE_NANOS = 1_000_000_000;

  private final Settings<?> settings;
  private final Supplier<List<Monitored>> queues;
  private final boolean inOrder;
  private final LongSupplier clock;
  private final ForeignProgress foreign = new ForeignProgress();

  /** The suspects of the last look, by key. */
  private Map<Object, Sighting> sightings = Map.of();

  /**
   * A watchdog's options.
   *
   * @param deadlineNanos how long a queue may stand still
   * @param fails whether it is then failed
   * @param exceptions makes the report of a stall
   * @param listener is told of each stall, once
   */
  public record Settings<X extends RuntimeException>(
      long deadlineNanos,
      boolean fails,
      Stall.ExceptionFactory<X> exceptions,
      Consumer<? super X> listener) {}

  public StallWatch(
      Settings<?> settings, Supplier<List<Monitored>> queues, boolean inOrder, LongSupplier clock) {
    this.settings = settings;
    this.queues = queues;
    this.inOrder = inOrder;
    this.clock = clock;
  }

  /** One look. Returns nanoseconds until the next. */
  public long look() {
    // An age runs from after the first sighting to before the last, so it is never too great.
    long before = clock.getAsLong();
    List<Suspect> suspects = survey();
    long after = clock.getAsLong();
    Map<Object, Sighting> next = new HashMap<>();
    for (Suspect suspect : suspects) {
      Object key = suspect.key();
      Sighting sighting = sightings.getOrDefault(key, new Sighting(after, false));
      long age = before - sighting.since;
      boolean reported =
          sighting.reported || (age >= settings.deadlineNanos && tryReport(settings, suspect, age));
      next.put(key, new Sighting(sighting.since, reported));
    }
    sightings = next;
    long pause = settings.deadlineNanos / LOOKS_PER_DEADLINE;
    return Math.max(SHORTEST_PAUSE_NANOS, Math.min(LONGEST_PAUSE_NANOS, pause));
  }

  private List<Suspect> survey() {
    List<Monitored> busy = queues.get().stream().filter(queue -> !queue.isComplete()).toList();
    HoldSurvey holds = new HoldSurvey(busy, foreign);
    Map<List<PendingBatches>, DeviceSurvey> devices = new HashMap<>();
    Function<Monitored, DeviceSurvey> deviceOf =
        queue ->
            devices.computeIfAbsent(queue.pendingBatches(), all -> new DeviceSurvey(all, inOrder));
    List<Suspect> suspects = new ArrayList<>();
    for (Monitored queue : busy) {
      long settled = queue.settled();
      List<Suspect> parts = PartSurvey.suspectsIn(queue, deviceOf);
      if (parts != null) {
        suspects.addAll(parts);
        continue;
      }
      Suspect suspect = holds.suspect(queue);
      if (suspect == null) {
        suspect = deviceOf.apply(queue).suspect(queue, settled);
      }
      if (suspect != null) {
        suspects.add(suspect);
      }
    }
    return suspects;
  }

  private static <X extends RuntimeException> boolean tryReport(
      Settings<X> settings, Suspect suspect, long ageNanos) {
    Stall stall = suspect.diagnosis().get();
    Monitored queue = suspect.queue();
    if (stall == null || queue.settled() != suspect.settled()) {
      return false;
    }
    if (!queue.isFilled()) {
      return false; // A failure now would not reach the epochs behind the empty slot.
    }
    X report = stall.toException(queue, Duration.ofNanos(ageNanos), settings.exceptions);
    if (settings.fails) {
      Failure failure = queue.failureAt(stall.position(), FaultKind.STALLED, report);
      queue.requestFailure(new FailureRequest(failure, suspect.settled(), true));
    }
    try {
      settings.listener.accept(report);
    } catch (Throwable thrown) {
      Log.warn("the watchdog's listener threw on: " + report.getMessage(), thrown);
    }
    return true;
  }

  private record Sighting(long since, boolean reported) {}
}
