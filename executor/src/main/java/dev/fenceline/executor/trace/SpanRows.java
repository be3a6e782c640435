package dev.fenceline.executor.trace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One lane of the picture. Viewers allow only nested spans in a row, so those that overlap get rows
 * of their own.
 */
final class SpanRows {
  private final String name;
  private final List<Span> spans = new ArrayList<>();

  /** Those that are too short to overlap another in part. */
  private final List<Span> marks = new ArrayList<>();

  SpanRows(String name) {
    this.name = name;
  }

  Span add(Span span) {
    (span.end - span.start <= 1 ? marks : spans).add(span);
    return span;
  }

  long lastEnd() {
    return Stream.concat(spans.stream(), marks.stream())
        .mapToLong(span -> span.end)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  LongStream starts() {
    return Stream.concat(spans.stream(), marks.stream()).mapToLong(span -> span.start);
  }

  void writeTo(EventWriter out, int process) throws IOException {
    if (spans.isEmpty() && marks.isEmpty()) {
      return;
    }
    Row first = new Row(out.newThread(process, name));
    PriorityQueue<Row> busy = new PriorityQueue<>(Comparator.comparingLong(row -> row.end));
    PriorityQueue<Row> free = new PriorityQueue<>(Comparator.comparingInt(row -> row.thread));
    free.add(first);
    spans.sort(Comparator.comparingLong(span -> span.start));
    for (Span span : spans) {
      while (!busy.isEmpty() && busy.element().end <= span.start) {
        free.add(busy.remove());
      }
      Row row =
          free.isEmpty()
              ? new Row(out.newThread(process, name + ", row " + (busy.size() + 1)))
              : free.remove();
      row.end = span.end;
      busy.add(row);
      out.span(span, process, row.thread);
    }
    for (Span mark : marks) {
      out.span(mark, process, first.thread);
    }
  }

  private static final class Row {
    final int thread;
    long end;

    Row(int thread) {
      this.thread = thread;
    }
  }
}
