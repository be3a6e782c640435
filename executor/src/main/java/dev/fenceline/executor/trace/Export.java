package dev.fenceline.executor.trace;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a tape as a picture: a process for each executor, and one for the threads that waited. */
public final class Export {
  static final String UNFINISHED = " (no end recorded)";

  private Export() {}

  public static void write(Tape tape, Writer writer) throws IOException {
    List<Fact> facts = tape.read().toList();
    long dropped = tape.dropped();
    long lastTime = dropped > 0 ? lastTimeOf(facts) : System.nanoTime();
    Arrows arrows = new Arrows();
    List<Map.Entry<String, Collection<Strip>>> processes = new ArrayList<>();
    historiesOf(facts)
        .forEach(
            (origin, queues) -> {
              DeviceLanes device = new DeviceLanes(origin, queues, lastTime);
              List<Strip> strips = new ArrayList<>();
              queues.forEach(queue -> strips.add(QueueLane.draw(queue, arrows, lastTime)));
              strips.addAll(device.strips());
              processes.add(Map.entry(device.title(), strips));
            });
    processes.add(Map.entry("waiting threads", new ThreadLanes(facts, arrows, lastTime).strips()));
    if (dropped > 0 && !facts.isEmpty()) {
      Strip notice = new Strip("dropped");
      notice.add(Span.instant("fault", "the trace is full", lastTime));
      processes.add(Map.entry(dropped + " records were dropped", List.of(notice)));
    }
    arrows.resolve();

    EventWriter out =
        new EventWriter(
            writer,
            processes.stream()
                .flatMap(process -> process.getValue().stream())
                .flatMapToLong(Strip::starts)
                .min()
                .orElse(0));
    for (Map.Entry<String, Collection<Strip>> process : processes) {
      int id = out.newProcess(process.getKey());
      for (Strip strip : process.getValue()) {
        strip.writeTo(out, id);
      }
    }
    arrows.writeTo(out);
    out.finish(facts.size(), dropped);
  }

  private static long lastTimeOf(List<Fact> facts) {
    return facts.stream()
        .filter(fact -> fact.kind() != Kind.RAN)
        .mapToLong(fact -> fact.kind() == Kind.ENQUEUED ? fact.start() : fact.end())
        .max()
        .orElse(0);
  }

  private static Map<Origin, List<History>> historiesOf(List<Fact> facts) {
    Map<Origin, List<History>> byOrigin = new LinkedHashMap<>();
    facts.stream()
        .collect(Collectors.groupingBy(Fact::track, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (track, own) ->
                byOrigin
                    .computeIfAbsent(track.origin, origin -> new ArrayList<>())
                    .add(new History(track, own)));
    return byOrigin;
  }
}
