package dev.fenceline.executor.trace;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.clock.Interval;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Draws what one device did, with a lane for each hardware queue. */
final class DeviceLanes {
  private final Origin origin;
  private final @Nullable Alignment alignment;
  private final Map<Integer, SpanRows> strips = new TreeMap<>();

  private final long lastTime;

  DeviceLanes(Origin origin, List<History> queues, long lastTime) {
    this.lastTime = lastTime;
    this.origin = origin;
    this.alignment = Alignment.of(origin, queues).orElse(null);
    Map<Integer, List<History>> byIndex = new TreeMap<>();
    for (History queue : queues) {
      queue
          .hardwareQueues()
          .forEach(index -> byIndex.computeIfAbsent(index, key -> new ArrayList<>()).add(queue));
    }
    byIndex.forEach((index, placed) -> strips.put(index, draw(index, placed)));
  }

  Collection<SpanRows> strips() {
    return strips.values();
  }

  String title() {
    return (alignment != null ? alignment : "as the host saw it") + ": " + origin.name;
  }

  private SpanRows draw(int index, List<History> placed) {
    SpanRows strip = new SpanRows("hardware queue " + index);
    List<Map.Entry<History, TraceRecord>> untimed = new ArrayList<>();
    for (History queue : placed) {
      queue.on(index, Kind.STAMPED).forEach(stamp -> strip.add(stamp(queue, stamp)));
      if (alignment != null && !queue.all(Kind.RAN).isEmpty()) {
        queue.on(index, Kind.RAN).forEach(ran -> strip.add(command(queue, ran)));
      } else {
        queue.on(index, Kind.COMPLETED).forEach(batch -> untimed.add(Map.entry(queue, batch)));
      }
    }
    drawBatches(untimed, strip);
    drawUnfinished(index, placed, strip);
    return strip;
  }

  private Span command(History queue, TraceRecord ran) {
    Interval start = requireNonNull(alignment).place(ran.start());
    long end = alignment.place(ran.end()).midpoint();
    return new Span(
        "execution",
        queue.labelAt(ran.position()),
        start.midpoint(),
        end,
        "queue",
        queue.track.name,
        "position",
        ran.position(),
        "uncertainty in ns",
        start.radius());
  }

  private Span stamp(History queue, TraceRecord stamp) {
    long reading = (Long) requireNonNull(stamp.subject());
    Interval time =
        alignment != null ? alignment.place(reading) : new Interval(stamp.start(), stamp.end());
    // As text, since a viewer would round so large a number.
    return Span.instant(
        "timestamp",
        "timed event",
        time.midpoint(),
        "queue",
        queue.track.name,
        "position",
        stamp.position(),
        "uncertainty in ns",
        time.radius(),
        "device time",
        reading + " ns");
  }

  /**
   * What the device still has: the first command of a batch that it has not reported. If it is in
   * order, only the oldest has begun.
   */
  private void drawUnfinished(int index, List<History> placed, SpanRows strip) {
    long free = origin.inOrder ? strip.lastEnd() : Long.MIN_VALUE;
    placed.stream()
        .flatMap(
            queue ->
                queue
                    .on(index, Kind.DISPATCHED)
                    .filter(batch -> queue.endOf(batch.position()).isEmpty())
                    .map(batch -> Map.entry(queue, batch)))
        .sorted(Comparator.comparingLong(entry -> entry.getValue().start()))
        .limit(origin.inOrder ? 1 : Long.MAX_VALUE)
        .forEach(entry -> strip.add(unfinished(entry.getKey(), entry.getValue(), free)));
  }

  private Span unfinished(History queue, TraceRecord batch, long notBefore) {
    long position = queue.firstUnreported(batch);
    return new Span(
        "execution",
        queue.labelAt(position) + Export.UNFINISHED,
        Math.max(notBefore, batch.start()),
        lastTime,
        "queue",
        queue.track.name,
        "position",
        position);
  }

  /** A device that is in order began a batch no sooner than it ended the one before. */
  private void drawBatches(List<Map.Entry<History, TraceRecord>> batches, SpanRows strip) {
    batches.sort(Comparator.comparingLong(batch -> batch.getValue().end()));
    long free = Long.MIN_VALUE;
    for (Map.Entry<History, TraceRecord> entry : batches) {
      History queue = entry.getKey();
      TraceRecord batch = entry.getValue();
      String name =
          queue.labelAt(batch.position())
              + (batch.count() == 1 ? "" : " and " + (batch.count() - 1) + " more");
      strip.add(
          new Span(
              "execution",
              name,
              Math.max(free, batch.start()),
              batch.end(),
              "queue",
              queue.track.name,
              "position",
              batch.position()));
      free = origin.inOrder ? batch.end() : free;
    }
  }
}
