package dev.fenceline.jmh.jitter;

import dev.fenceline.queues.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A saved report: a line with the format's version, a line of column names, and a row for each
 * case, with tabs between.
 */
final class ReportFile {
  private static final String VERSION = "fenceline-jitter-1";
  private static final List<String> COLUMNS =
      Stream.concat(Stream.of("operation", "start", "repetitions"), Figures.NAMES.stream())
          .toList();

  private ReportFile() {}

  static void write(Report report, Path file) throws IOException {
    List<String> lines = new ArrayList<>(List.of(VERSION, String.join("\t", COLUMNS)));
    report
        .rows()
        .forEach(
            (chosen, figures) ->
                lines.add(
                    Stream.concat(
                            chosen.words().stream(), figures.values().stream().map(String::valueOf))
                        .collect(Collectors.joining("\t"))));
    Files.write(file, lines);
  }

  /**
   * It takes what an editor or a spreadsheet makes of the file: byte-order marks, quotes, blank
   * lines, spaces.
   */
  static Report read(Path file) throws IOException {
    List<List<String>> lines =
        textOf(file).lines().map(ReportFile::cellsOf).filter(cells -> !cells.isEmpty()).toList();
    if (lines.size() < 3
        || !lines.get(0).equals(List.of(VERSION))
        || !lines.get(1).equals(COLUMNS)) {
      throw refusal(
          file, "it does not begin with " + VERSION + ", the columns " + COLUMNS + " and a row");
    }
    Map<Case, Figures> rows = new LinkedHashMap<>();
    for (List<String> cells : lines.subList(2, lines.size())) {
      try {
        List<Long> values =
            cells.stream().skip(3).map(Long::valueOf).filter(value -> value >= 0).toList();
        if (cells.size() != COLUMNS.size()
            || values.size() != Figures.NAMES.size()
            || rows.put(Case.from(cells), Figures.from(values)) != null) {
          throw new IllegalArgumentException();
        }
      } catch (IllegalArgumentException unreadable) {
        throw refusal(
            file,
            Text.quote(String.join(" ", cells)) + " is not a new case and seven whole numbers");
      }
    }
    if (Collections.disjoint(rows.keySet(), Case.all())) {
      throw refusal(file, "none of its cases is run today");
    }
    return new Report(rows);
  }

  private static String textOf(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw refusal(file, "there is no such file");
    }
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }

  private static List<String> cellsOf(String line) {
    return Pattern.compile("[\\h\"\\uFEFF]+")
        .splitAsStream(line)
        .filter(cell -> !cell.isEmpty())
        .toList();
  }

  private static IllegalArgumentException refusal(Path file, String why) {
    return new IllegalArgumentException(
        "cannot compare with %s, since %s: give a copy of an earlier run's jitter.tsv"
            .formatted(Text.quote(file.toString()), why));
  }
}
