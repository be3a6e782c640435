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
  private final Map<Long, Strip> strips = new TreeMap<>();
  private final Arrows arrows;

  /** Each thread's records must be in the order written. */
  ThreadLanes(List<Fact> facts, Arrows arrows, long lastTime) {
    this.arrows = arrows;
    Map<Long, Fact> open = new HashMap<>();
    for (Fact fact : facts) {
      if (fact.kind() == Kind.BLOCKED) {
        open.put(fact.position(), fact);
      } else if (fact.kind() == Kind.RESUMED && open.containsKey(fact.position())) {
        draw(open.remove(fact.position()), fact.end(), "");
      }
    }
    open.values().forEach(begun -> draw(begun, lastTime, Export.UNFINISHED));
  }

  Collection<Strip> strips() {
    return strips.values();
  }

  private void draw(Fact begun, long end, String suffix) {
    Blocked blocked = (Blocked) requireNonNull(begun.subject());
    Mark awaited = blocked.awaited();
    String name =
        awaited == null
            ? "wait for room in queue " + Text.quote(begun.track().name)
            : "wait for " + awaited;
    Strip strip =
        strips.computeIfAbsent(
            begun.position(), id -> new Strip("thread " + id + " " + blocked.thread()));
    Span span =
        strip.add(new Span("wait", name + suffix, begun.start(), Math.max(begun.start() + 1, end)));
    if (awaited != null) {
      arrows.addWaiter(awaited, strip, span);
    }
  }
}
