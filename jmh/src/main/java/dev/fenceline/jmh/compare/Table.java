package dev.fenceline.jmh.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Stream;

/** The outcomes as Markdown. */
final class Table {
  private Table() {}

  static List<String> of(List<Outcome> outcomes) {
    return Stream.concat(
            Stream.of(
                "| scenario | Fenceline (cores) | best peer (cores) | ratio (range) |",
                "|---|---|---|---|"),
            outcomes.stream().map(Table::lineOf))
        .toList();
  }

  /** Every peer of every row, and not only the best. */
  static List<String> ofAllPeers(List<Row> rows, Results results) {
    return rows.stream()
        .flatMap(
            row ->
                row.variants()
                    .map(
                        variant ->
                            variant
                                + ", "
                                + row.figure()
                                + ": "
                                + cellOf(variant, row.figure(), results)))
        .distinct()
        .toList();
  }

  static String number(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value)
            .round(new MathContext(value < 10 ? 2 : 3))
            .stripTrailingZeros()
            .toPlainString()
        : String.valueOf(value);
  }

  private static String lineOf(Outcome outcome) {
    Results results = outcome.results();
    Row row = outcome.row();
    Variant best = outcome.best();
    String range = " (" + number(outcome.least()) + " to " + number(outcome.most()) + ")";
    return String.join(
        " | ",
        "| " + row.title(),
        cellOf(row.ours(), row.figure(), results),
        best == null
            ? ""
            : (best.isOnAPeer() ? best.shortName() + ": " : "")
                + cellOf(best, row.figure(), results),
        (best == null ? range.strip() : number(outcome.median()) + "x" + range) + " |");
  }

  private static String cellOf(Variant variant, Figure figure, Results results) {
    String value = number(results.median(variant, figure)) + " " + figure.unit;
    return figure == Figure.CORES || figure.unit.equals("B")
        ? value
        : value + " (" + number(results.median(variant, Figure.CORES)) + ")";
  }
}
