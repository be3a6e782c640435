package dev.fenceline.device.sed;

import dev.fenceline.queues.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tab-separated file of recorded cases, with a header. */
final class VectorFile {
  private VectorFile() {}

  /** One line, which knows where it came from. */
  record Row(String place, Map<String, String> fields) {
    String text(String column) {
      return fields.get(column);
    }

    long number(String column) {
      try {
        return Long.parseLong(text(column));
      } catch (NumberFormatException e) {
        throw bad(column, "a plain whole number");
      }
    }

    long within(String column, long least, long most) {
      if (number(column) < least || number(column) > most) {
        throw bad(column, least + " to " + most);
      }
      return number(column);
    }

    boolean flag(String column) {
      if (!text(column).matches("(?i)true|false")) {
        throw bad(column, "true or false");
      }
      return Boolean.parseBoolean(text(column));
    }

    IllegalArgumentException bad(String column, String wanted) {
      return new IllegalArgumentException(
          "%s: %s is %s: use %s".formatted(place, column, Text.quote(text(column)), wanted));
    }
  }

  /** The rows of each case, in the file's order. */
  static Map<String, List<Row>> read(Path file, List<String> columns) {
    List<String> lines;
    try {
      lines = Files.readString(file).replace("\ufeff", "").lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot read "
              + file
              + ": set sed.vectors to a folder with lanes.tsv and outputs.tsv, in UTF-8",
          e);
    }
    List<String> header = null;
    Map<String, List<Row>> cases = new LinkedHashMap<>();
    for (int i = 0; i < lines.size(); i++) {
      String place = file.getFileName() + " line " + (i + 1);
      List<String> fields =
          Stream.of(lines.get(i).stripTrailing().split("\t")).map(String::strip).toList();
      if (lines.get(i).isBlank()) {
        continue;
      }
      if (header == null) {
        header = fields.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        if (!header.containsAll(columns)) {
          throw new IllegalArgumentException(
              "%s is %s: start with a header of %s, separated by tabs"
                  .formatted(place, Text.quote(lines.get(i)), columns));
        }
      } else {
        Row row = rowOf(place, header, fields);
        cases.computeIfAbsent(row.text("case"), name -> new ArrayList<>()).add(row);
      }
    }
    if (cases.isEmpty()) {
      throw new IllegalArgumentException(file + " has no rows: record at least one");
    }
    return cases;
  }

  private static Row rowOf(String place, List<String> header, List<String> fields) {
    if (fields.size() != header.size()) {
      throw new IllegalArgumentException(
          "%s has %d fields: give it the header's %d, separated by tabs"
              .formatted(place, fields.size(), header.size()));
    }
    return new Row(
        place,
        IntStream.range(0, fields.size())
            .boxed()
            .collect(Collectors.toMap(header::get, fields::get)));
  }
}
