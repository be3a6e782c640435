package dev.fenceline.jmh.compare;

import dev.fenceline.examples.picture.Svg;
import java.util.List;

/** Each advantage over the best peer, with its range, on a logarithmic axis. */
final class Chart {
  private static final double LEFT = 330;
  private static final double LEAST = 0.03;
  private static final double MOST = 1000;
  private static final int TOP = 40;
  private static final int LINE = 20;

  private Chart() {}

  static String of(List<Outcome> outcomes) {
    List<Outcome> ratios = outcomes.stream().filter(outcome -> outcome.best() != null).toList();
    int bottom = TOP + LINE * ratios.size();
    Svg svg = new Svg();
    svg.text(
        Svg.RIGHT,
        20,
        "end",
        Svg.INK,
        "Times better than the peer: the median and the range of the rounds");
    for (double ratio = 0.1; ratio <= MOST; ratio *= 10) {
      svg.line(ratio == 1 ? Svg.INK : Svg.GREY, xOf(ratio), TOP - 10, xOf(ratio), bottom);
      svg.text(xOf(ratio), bottom + 16, "middle", Svg.INK, Table.number(ratio) + "x");
    }
    for (int i = 0; i < ratios.size(); i++) {
      draw(svg, ratios.get(i), TOP + LINE * i);
    }
    return svg.finish(bottom + 26, "Fenceline beside its peers");
  }

  private static void draw(Svg svg, Outcome outcome, double y) {
    svg.text(LEFT - 10, y + 4, "end", Svg.INK, outcome.row().title());
    svg.line(Svg.BLUE, xOf(outcome.least()), y, xOf(outcome.most()), y);
    svg.box(xOf(outcome.median()) - 4, y - 4, 8, 8, Svg.BLUE);
  }

  private static double xOf(double ratio) {
    double shown = Math.max(LEAST, Math.min(MOST, ratio));
    return LEFT + (Svg.RIGHT - LEFT) * Math.log(shown / LEAST) / Math.log(MOST / LEAST);
  }
}
