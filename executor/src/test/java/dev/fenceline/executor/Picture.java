package dev.fenceline.executor;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import java.io.IOException;
import java.io.StringWriter;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A trace's file, read back by a strict parser that shares nothing with the writer. */
final class Picture {
  /** Times are in nanoseconds. */
  record Shape(
      String phase,
      String process,
      String lane,
      int thread,
      String name,
      long start,
      long end,
      JsonObject raw) {
    String detail(String key) {
      return raw.getAsJsonObject("args").get(key).getAsString();
    }
  }

  final String text;
  final JsonObject metadata;
  final List<Shape> shapes = new ArrayList<>();

  Picture(Trace trace) throws IOException {
    StringWriter out = new StringWriter();
    trace.writeTo(out);
    text = out.toString();
    JsonObject file =
        new GsonBuilder()
            .setStrictness(Strictness.STRICT)
            .create()
            .fromJson(text, JsonObject.class);
    metadata = file.getAsJsonObject("metadata");
    Map<Integer, String> names = new HashMap<>();
    for (JsonElement element : file.getAsJsonArray("traceEvents")) {
      JsonObject event = element.getAsJsonObject();
      String phase = event.get("ph").getAsString();
      String name = event.get("name").getAsString();
      int process = event.get("pid").getAsInt();
      int thread = event.get("tid").getAsInt();
      if (!phase.equals("M")) {
        long start = nanos(event, "ts");
        shapes.add(
            new Shape(
                phase,
                names.get(process),
                names.get(thread),
                thread,
                name,
                start,
                start + nanos(event, "dur"),
                event));
      } else if (name.endsWith("_name")) {
        names.put(
            thread == 0 ? process : thread,
            event.getAsJsonObject("args").get("name").getAsString());
      }
    }
    assertNoSpansCross();
  }

  List<Shape> in(String lane) {
    return shapes.stream()
        .filter(shape -> shape.lane.equals(lane) && "XI".contains(shape.phase))
        .sorted(Comparator.comparingLong(Shape::start))
        .toList();
  }

  Shape only(String name) {
    List<Shape> found = shapes.stream().filter(shape -> shape.name.equals(name)).toList();
    assertThat(found).as("%s in %s", name, text).hasSize(1);
    return found.get(0);
  }

  /** Each as "from -> to", by the innermost spans that a viewer would bind its ends to. */
  List<String> arrows() {
    List<String> arrows = new ArrayList<>();
    for (int i = 0; i < shapes.size(); i++) {
      if (shapes.get(i).phase.equals("s")) {
        Shape end = shapes.get(i + 1);
        assertThat(end.raw.get("id")).isEqualTo(shapes.get(i).raw.get("id"));
        assertThat(end.start).isGreaterThanOrEqualTo(shapes.get(i).start);
        arrows.add(
            around(shapes.get(i)).name + " -> " + around(end).name.replaceFirst("^end of ", ""));
      }
    }
    return arrows;
  }

  private Shape around(Shape point) {
    return shapes.stream()
        .filter(
            span ->
                span.thread == point.thread && span.start <= point.start && point.start < span.end)
        .filter(span -> span.raw.get("cat").equals(point.raw.get("cat")))
        .min(Comparator.comparingLong(span -> span.end - span.start))
        .orElseThrow();
  }

  private void assertNoSpansCross() {
    Map<Integer, Long> ends = new HashMap<>();
    shapes.stream()
        .filter(shape -> shape.end - shape.start > 1)
        .sorted(Comparator.comparingLong(Shape::start))
        .forEach(
            span ->
                assertThat(requireNonNullElse(ends.put(span.thread, span.end), 0L))
                    .isLessThanOrEqualTo(span.start));
  }

  private static long nanos(JsonObject event, String key) {
    return event.has(key)
        ? event
            .get(key)
            .getAsBigDecimal()
            .movePointRight(3)
            .setScale(0, RoundingMode.UP)
            .longValueExact()
        : 0;
  }
}
