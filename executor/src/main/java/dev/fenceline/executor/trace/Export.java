package dev.fenceline.executor.trace;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Writes a buffer as a picture: a process for each executor, and one for the threads that waited.
 */
public final class Export {
  static final String UNFINISHED = " (no end recorded)";

  private Export() {}

  public static void write(RecordBuffer buffer, Writer writer) throws IOException {
    List<TraceRecord> records = buffer.read().toList();
    long dropped = buffer.dropped();
    long lastTime = dropped > 0 ? lastTimeOf(records) : System.nanoTime();
    Arrows arrows = new Arrows();
    List<Map.Entry<String, Collection<SpanRows>>> processes = new ArrayList<>();
    historiesOf(records)
        .forEach(
            (origin, queues) -> {
              DeviceLanes device = new DeviceLanes(origin, queues, lastTime);
              List<SpanRows> strips = new ArrayList<>();
              queues.forEach(queue -> strips.add(QueueLane.draw(queue, arrows, lastTime)));
              strips.addAll(device.strips());
              processes.add(Map.entry(device.title(), strips));
            });
    processes.add(
        Map.entry("waiting threads", new ThreadLanes(records, arrows, lastTime).strips()));
    if (dropped > 0 && !records.isEmpty()) {
      SpanRows notice = new SpanRows("dropped");
      notice.add(Span.instant("fault", "the trace is full", lastTime));
      processes.add(Map.entry(dropped + " records were dropped", List.of(notice)));
    }
    arrows.resolve();

    EventWriter out =
        new EventWriter(
            writer,
            processes.stream()
                .flatMap(process -> process.getValue().stream())
                .flatMapToLong(SpanRows::starts)
                .min()
                .orElse(0));
    for (Map.Entry<String, Collection<SpanRows>> process : processes) {
      int id = out.newProcess(process.getKey());
      for (SpanRows strip : process.getValue()) {
        strip.writeTo(out, id);
      }
    }
    arrows.writeTo(out);
    out.finish(records.size(), dropped);
  }

  private static long lastTimeOf(List<TraceRecord> records) {
    return records.stream()
        .filter(record -> record.kind() != Kind.RAN)
        .mapToLong(record -> record.kind() == Kind.ENQUEUED ? record.start() : record.end())
        .max()
        .orElse(0);
  }

  private static Map<Origin, List<History>> historiesOf(List<TraceRecord> records) {
    Map<Origin, List<History>> byOrigin = new LinkedHashMap<>();
    records.stream()
        .collect(Collectors.groupingBy(TraceRecord::track, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (track, own) ->
                byOrigin
                    .computeIfAbsent(track.origin, origin -> new ArrayList<>())
                    .add(new History(track, own)));
    return byOrigin;
  }
}
