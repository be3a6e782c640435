package dev.fenceline.executor.trace;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Text;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Draws what the host did with one software queue. */
final class QueueLane {
  private final History history;
  private final SpanRows strip;
  private final Arrows arrows;
  private final long lastTime;

  private QueueLane(History history, Arrows arrows, long lastTime) {
    this.history = history;
    this.strip = new SpanRows("queue " + history.track.name);
    this.arrows = arrows;
    this.lastTime = lastTime;
  }

  static SpanRows draw(History history, Arrows arrows, long lastTime) {
    QueueLane lane = new QueueLane(history, arrows, lastTime);
    arrows.addQueue(history, lane.strip);
    lane.instants(
        Kind.ENQUEUED, "enqueue", record -> "enqueue " + history.labelAt(record.position()));
    lane.instants(Kind.DISPATCHED, "dispatch", record -> "dispatch " + record.count());
    lane.instants(Kind.SKIPPED, "fault", record -> "skip " + record.count());
    lane.instants(Kind.FAULT, "fault", record -> "fault: " + record.subject());
    history.all(Kind.MET).forEach(lane::directive);
    return lane.strip;
  }

  private void instants(Kind kind, String category, Function<TraceRecord, String> name) {
    for (TraceRecord record : history.all(kind)) {
      Object[] details =
          kind == Kind.ENQUEUED
              ? new Object[] {"position", record.position(), "thread id", record.end()}
              : new Object[] {"position", record.position()};
      strip.add(Span.instant(category, name.apply(record), record.start(), details));
    }
  }

  private void directive(TraceRecord met) {
    Note note = (Note) requireNonNull(met.subject());
    Optional<TraceRecord> passed = history.endOf(met.position());
    long end = Math.max(met.start() + 1, passed.map(TraceRecord::end).orElse(lastTime));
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
