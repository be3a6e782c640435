package dev.fenceline.executor.trace;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.clock.ClockDomain;
import dev.fenceline.device.clock.Correlation;
import dev.fenceline.device.clock.Interval;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/**
 * Puts a device's readings on the host's time axis: by its correlation, if it has one, and by
 * containment, since each reading was taken inside the host span from its batch's offer to its
 * completion.
 */
final class Alignment {
  private final Correlation correlation;
  private final String method;

  /** The largest radius among the readings placed so far. */
  private long uncertainty;

  private Alignment(Correlation correlation, String method) {
    this.correlation = correlation;
    this.method = method;
  }

  /** Empty if there are no readings, or they fit no clock that keeps to its drift bound. */
  static Optional<Alignment> of(Origin origin, List<History> queues) {
    ClockDomain clock = origin.clock;
    if (clock == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(origin.correlation)
        .flatMap(
            measured ->
                tried(
                    () -> new Alignment(contain(measured.copy(), queues), "by correlation"),
                    queues))
        .or(
            () ->
                tried(
                    () ->
                        new Alignment(
                            contain(Correlation.of(clock), queues), "of slack, by containment"),
                    queues));
  }

  Interval place(long reading) {
    Interval time = correlation.toHost(correlation.domain().at(reading));
    uncertainty = Math.max(uncertainty, time.radius());
    return time;
  }

  @Override
  public String toString() {
    return "\u00b1" + Json.micros(uncertainty) + " \u00b5s " + method;
  }

  /** Places the extreme readings at once, so that no later one can be refused. */
  private static Optional<Alignment> tried(Supplier<Alignment> attempt, List<History> queues) {
    try {
      Alignment alignment = attempt.get();
      LongSummaryStatistics all = new LongSummaryStatistics();
      queues.forEach(queue -> forEachReading(queue, (record, reading) -> all.accept(reading)));
      if (all.getCount() == 0) {
        return Optional.empty();
      }
      alignment.place(all.getMin());
      alignment.place(all.getMax());
      return Optional.of(alignment);
    } catch (IllegalStateException | IllegalArgumentException | ArithmeticException unfit) {
      return Optional.empty();
    }
  }

  private static Correlation contain(Correlation contained, List<History> queues) {
    ClockDomain clock = contained.domain();
    for (History queue : queues) {
      forEachReading(
          queue,
          (record, reading) ->
              queue
                  .endOf(record.position())
                  .ifPresent(span -> contained.add(span.start(), clock.at(reading), span.end())));
    }
    return contained;
  }

  private static void forEachReading(History queue, ObjLongConsumer<TraceRecord> action) {
    for (TraceRecord command : queue.all(Kind.RAN)) {
      action.accept(command, command.start());
      action.accept(command, command.end());
    }
    queue
        .all(Kind.STAMPED)
        .forEach(stamp -> action.accept(stamp, (Long) requireNonNull(stamp.subject())));
  }
}
