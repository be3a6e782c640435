package dev.fenceline.executor.trace;

/** Something to draw, in host time. One of no length is an instant. */
final class Span {
  final String category;
  final String name;
  final long start;
  final long end;

  /** Names and values in turn. */
  final Object[] details;

  /** Which lane and row it is drawn in. Set by its {@link SpanRows}. */
  int process;

  int thread;

  Span(String category, String name, long start, long end, Object... details) {
    this.category = category;
    this.name = name;
    this.start = start;
    this.end = Math.max(start, end);
    this.details = details;
  }

  static Span instant(String category, String name, long time, Object... details) {
    return new Span(category, name, time, time, details);
  }
}
