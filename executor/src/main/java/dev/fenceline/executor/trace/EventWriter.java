package dev.fenceline.executor.trace;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** The file's syntax: Chrome's trace-event format, with an event on each line. */
final class EventWriter {
  private final Writer out;
  private final long zero;
  private String separator = "\n";

  /**
   * Processes, threads and arrows share it, since some viewers take a thread's number to be global.
   */
  private int lastId;

  /** Times are written from the given one. */
  EventWriter(Writer out, long zero) throws IOException {
    this.out = out;
    this.zero = zero;
    out.write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
  }

  int newProcess(String name) throws IOException {
    int id = ++lastId;
    describe("process", id, 0, name, id);
    return id;
  }

  int newThread(int process, String name) throws IOException {
    int id = ++lastId;
    describe("thread", process, id, name, id);
    return id;
  }

  void span(Span span, int process, int thread) throws IOException {
    span.process = process;
    span.thread = thread;
    Json.Fragment args = Json.object(span.details);
    if (span.end == span.start) {
      // DevTools knows only the capital.
      event("I", span.category, span.name, span, span.start, "s", "t", "args", args);
    } else {
      event("X", span.category, span.name, span, span.start, "dur", lengthOf(span), "args", args);
    }
  }

  /** Between the starts of two spans that have been written. */
  void arrow(Span from, Span to) throws IOException {
    int id = ++lastId;
    event("s", from.category, "event", from, from.start, "id", id);
    event("f", to.category, "event", to, to.start, "id", id, "bp", "e");
  }

  void finish(long records, long dropped) throws IOException {
    out.write("\n],\"metadata\":" + Json.object("records", records, "dropped", dropped) + "}\n");
  }

  /**
   * DevTools adds in floating point, and drops a span that then seems to overlap the next. So each
   * is a tenth of a nanosecond short.
   */
  private static Object lengthOf(Span span) {
    long nanos = span.end - span.start;
    return nanos == 1 ? Json.micros(1) : BigDecimal.valueOf(10 * nanos - 1, 4);
  }

  private void describe(String what, int process, int thread, String name, int rank)
      throws IOException {
    metadata(what + "_name", process, thread, Json.object("name", name));
    metadata(what + "_sort_index", process, thread, Json.object("sort_index", rank));
  }

  private void metadata(String name, int process, int thread, Json.Fragment args)
      throws IOException {
    line(
        "ph",
        "M",
        "cat",
        "__metadata",
        "name",
        name,
        "pid",
        process,
        "tid",
        thread,
        "ts",
        0,
        "args",
        args);
  }

  private void event(
      String phase, String category, String name, Span place, long time, Object... more)
      throws IOException {
    Stream<Object> common =
        Stream.of(
            "ph",
            phase,
            "cat",
            category,
            "name",
            name,
            "pid",
            place.process,
            "tid",
            place.thread,
            "ts",
            Json.micros(time - zero));
    line(Stream.concat(common, Stream.of(more)).toArray());
  }

  private void line(Object... members) throws IOException {
    out.write(separator);
    out.write(Json.object(members).text());
    separator = ",\n";
  }
}
