package dev.fenceline.jmh.compare;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How one row came out.
 *
 * @param results of the row's variants
 * @param best the peer whose median is best, if the row has peers
 * @param median of the rounds' advantages over that peer, or of the figure itself
 * @param least of the rounds
 * @param most of the rounds
 */
record Outcome(
    Row row, Results results, @Nullable Variant best, double median, double least, double most) {
  static Outcome of(Row row, Results results) {
    Figure figure = row.figure();
    double[] ours = results.of(row.ours(), figure);
    Variant best = row.bestPeer(results);
    double[] rounds = ours;
    if (best != null) {
      double[] theirs = results.of(best, figure);
      rounds =
          IntStream.range(0, ours.length)
              .mapToDouble(i -> figure.advantage(ours[i], theirs[i]))
              .toArray();
    }
    DoubleSummaryStatistics range = Arrays.stream(rounds).summaryStatistics();
    return new Outcome(
        row, results, best, Results.medianOf(rounds), range.getMin(), range.getMax());
  }
}
