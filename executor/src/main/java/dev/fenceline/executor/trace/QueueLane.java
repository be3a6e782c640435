package dev.fenceline.executor.trace;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Text;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Draws what the host did with one software queue. */
final class QueueLane {
  private final History history;
  private final Strip strip;
  private final Arrows arrows;
  private final long lastTime;

  private QueueLane(History history, Arrows arrows, long lastTime) {
    this.history = history;
    this.strip = new Strip("queue " + history.track.name);
    this.arrows = arrows;
    this.lastTime = lastTime;
  }

  static Strip draw(History history, Arrows arrows, long lastTime) {
    QueueLane lane = new QueueLane(history, arrows, lastTime);
    arrows.addQueue(history, lane.strip);
    lane.instants(Kind.ENQUEUED, "enqueue", fact -> "enqueue " + history.labelAt(fact.position()));
    lane.instants(Kind.DISPATCHED, "dispatch", fact -> "dispatch " + fact.count());
    lane.instants(Kind.SKIPPED, "fault", fact -> "skip " + fact.count());
    lane.instants(Kind.FAULT, "fault", fact -> "fault: " + fact.subject());
    history.all(Kind.MET).forEach(lane::directive);
    return lane.strip;
  }

  private void instants(Kind kind, String category, Function<Fact, String> name) {
    for (Fact fact : history.all(kind)) {
      Object[] details =
          kind == Kind.ENQUEUED
              ? new Object[] {"position", fact.position(), "thread id", fact.end()}
              : new Object[] {"position", fact.position()};
      strip.add(Span.instant(category, name.apply(fact), fact.start(), details));
    }
  }

  private void directive(Fact met) {
    Note note = (Note) requireNonNull(met.subject());
    Optional<Fact> passed = history.endOf(met.position());
    long end = Math.max(met.start() + 1, passed.map(Fact::end).orElse(lastTime));
    String name = titleOf(note) + (passed.isPresent() ? "" : Export.UNFINISHED);
    Span span = strip.add(new Span("wait", name, met.start(), end, "position", met.position()));
    note.awaited().forEach(mark -> arrows.addWaiter(mark, strip, span));
    if (note.given() != null && passed.isPresent()) {
      // Its waiters may be awake before the dispatcher has noted that it passed.
      arrows.addSignal(
          note.given(),
          strip,
          Math.max(met.start(), history.timeOf(met.position()).orElse(met.start())));
    }
  }

  private static String titleOf(Note note) {
    List<Mark> marks = note.given() != null ? List.of(note.given()) : note.awaited();
    return marks.isEmpty() ? note.name() : note.name() + " " + Text.list(marks, 2);
  }
}
