package dev.fenceline.jmh.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Stream;

/** The outcomes as Markdown. */
final class Table {
  private Table() {}

  static List<String> of(List<Outcome> outcomes, Results results) {
    return Stream.concat(
            Stream.of(
                "| scenario | Fenceline (cores) | best peer (cores) | advantage (rounds) | target | |",
                "|---|---|---|---|---|---|"),
            outcomes.stream().map(outcome -> lineOf(outcome, results)))
        .toList();
  }

  /** Every peer of every row, and not only the best. */
  static List<String> ofAllPeers(List<Row> rows, Results results) {
    return rows.stream()
        .flatMap(
            row ->
                row.entrants()
                    .map(
                        entrant ->
                            entrant
                                + ", "
                                + row.figure()
                                + ": "
                                + cellOf(entrant, row.figure(), results)))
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

  private static String lineOf(Outcome outcome, Results results) {
    Row row = outcome.row();
    Entrant best = outcome.best();
    String range = " (" + number(outcome.least()) + " to " + number(outcome.most()) + ")";
    String target =
        Double.isNaN(row.target())
            ? ""
            : best == null
                ? "at most " + BigDecimal.valueOf(row.target()).stripTrailingZeros().toPlainString()
                : number(row.target()) + "x";
    return String.join(
        " | ",
        "| " + row.title(),
        cellOf(row.ours(), row.figure(), results),
        best == null
            ? ""
            : (best.isOnAPeer() ? best.shortName() + ": " : "")
                + cellOf(best, row.figure(), results),
        best == null ? range.strip() : number(outcome.median()) + "x" + range,
        target,
        outcome.verdict() + " |");
  }

  private static String cellOf(Entrant entrant, Figure figure, Results results) {
    String value = number(results.median(entrant, figure)) + " " + figure.unit;
    return figure == Figure.CORES || figure.unit.equals("B")
        ? value
        : value + " (" + number(results.median(entrant, Figure.CORES)) + ")";
  }
}
