package dev.fenceline.executor.trace;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Text;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Draws the waits of users' threads, with a lane for each thread. */
final class ThreadLanes {
  private final Map<Long, SpanRows> strips = new TreeMap<>();
  private final Arrows arrows;

  /** Each thread's records must be in the order written. */
  ThreadLanes(List<TraceRecord> records, Arrows arrows, long lastTime) {
    this.arrows = arrows;
    Map<Long, TraceRecord> open = new HashMap<>();
    for (TraceRecord record : records) {
      if (record.kind() == Kind.BLOCKED) {
        open.put(record.position(), record);
      } else if (record.kind() == Kind.RESUMED && open.containsKey(record.position())) {
        draw(open.remove(record.position()), record.end(), "");
      }
    }
    open.values().forEach(begun -> draw(begun, lastTime, Export.UNFINISHED));
  }

  Collection<SpanRows> strips() {
    return strips.values();
  }

  private void draw(TraceRecord begun, long end, String suffix) {
    Blocked blocked = (Blocked) requireNonNull(begun.subject());
    Mark awaited = blocked.awaited();
    String name =
        awaited == null
            ? "wait for room in queue " + Text.quote(begun.track().name)
            : "wait for " + awaited;
    SpanRows strip =
        strips.computeIfAbsent(
            begun.position(), id -> new SpanRows("thread " + id + " " + blocked.thread()));
    Span span =
        strip.add(new Span("wait", name + suffix, begun.start(), Math.max(begun.start() + 1, end)));
    if (awaited != null) {
      arrows.addWaiter(awaited, strip, span);
    }
  }
}
