package dev.fenceline.executor.trace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;

/**
 * The arrows from events to their waiters. Each runs between two marks of a nanosecond: Perfetto
 * binds an arrow's end to the span around it, and DevTools to one that starts there.
 */
final class Arrows {
  private record Spot(SpanRows strip, long time) {}

  private record Wish(Mark awaited, SpanRows strip, Span waiter) {}

  /** For each counter, where and when it reached a value. */
  private final Map<Object, LongFunction<Optional<Spot>>> queues = new HashMap<>();

  private final Map<Object, NavigableMap<Long, Spot>> signals = new HashMap<>();
  private final Map<Spot, Integer> crowding = new HashMap<>();
  private final List<Wish> wishes = new ArrayList<>();
  private final List<Map.Entry<Span, Span>> resolved = new ArrayList<>();

  void addQueue(History history, SpanRows strip) {
    queues.put(
        history.track.identity, point -> history.timeOf(point).map(time -> new Spot(strip, time)));
  }

  void addSignal(Mark given, SpanRows strip, long time) {
    signals
        .computeIfAbsent(given.counter(), counter -> new TreeMap<>())
        .putIfAbsent(given.value(), new Spot(strip, time));
  }

  void addWaiter(Mark awaited, SpanRows strip, Span waiter) {
    wishes.add(new Wish(awaited, strip, waiter));
  }

  /**
   * Adds the marks to their lanes. A wait that ended before its event did, as by a timeout, gets
   * none.
   */
  void resolve() {
    Map<Mark, Span> starts = new HashMap<>();
    Map<Span, Span> ends = new HashMap<>();
    for (Wish wish : wishes) {
      spotOf(wish.awaited)
          .filter(source -> source.time < wish.waiter.end)
          .ifPresent(
              source ->
                  resolved.add(
                      Map.entry(
                          starts.computeIfAbsent(
                              wish.awaited, mark -> draw("event: " + mark, source)),
                          ends.computeIfAbsent(
                              wish.waiter,
                              waiter ->
                                  draw(
                                      "end of " + waiter.name,
                                      new Spot(wish.strip, waiter.end))))));
    }
  }

  /** Call this once the spans have been written. */
  void writeTo(EventWriter out) throws IOException {
    for (Map.Entry<Span, Span> arrow : resolved) {
      out.arrow(arrow.getKey(), arrow.getValue());
    }
  }

  private Optional<Spot> spotOf(Mark mark) {
    LongFunction<Optional<Spot>> queue = queues.get(mark.counter());
    return queue != null
        ? queue.apply(mark.value())
        : Optional.ofNullable(signals.get(mark.counter()))
            .map(given -> given.ceilingEntry(mark.value()))
            .map(Map.Entry::getValue);
  }

  /** Marks on one spot are set just before it, and touch neither it nor each other. */
  private Span draw(String name, Spot spot) {
    long time = spot.time - 2L * crowding.merge(spot, 1, Integer::sum);
    return spot.strip.add(new Span("event", name, time, time + 1));
  }
}
