package dev.fenceline.examples.pulses;

import dev.fenceline.device.sed.Recording;
import dev.fenceline.examples.picture.Svg;
import java.util.Collections;
import java.util.List;
import java.util.stream.DoubleStream;

/** Draws the slack of each output in turn, for a run that underflows and one that does not. */
final class SlackChart {
  private static final int TOP = 56;
  private static final int BOTTOM = 250;
  private static final long TICK = 20_000;

  private final Svg svg = new Svg();
  private final long least;
  private final long most;

  private SlackChart(long least, long most) {
    this.least = least;
    this.most = most;
  }

  static String draw(String lateTitle, Recording late, String safeTitle, Recording safe) {
    SlackChart chart = new SlackChart(late.slack().min(), Collections.max(safe.slacks()));
    chart.drawAxes(late.slacks().size());
    chart.drawRun(safeTitle, safe, Svg.BLUE, 22);
    chart.drawRun(lateTitle, late, Svg.RED, 40);
    return chart.svg.finish(BOTTOM + 32, "Slack wandering into underflow");
  }

  private void drawAxes(int outputs) {
    for (long slack = least / TICK * TICK; slack <= most; slack += TICK) {
      svg.line(slack == 0 ? Svg.INK : Svg.GREY, Svg.LEFT, y(slack), Svg.RIGHT, y(slack));
      svg.text(Svg.LEFT - 10, y(slack) + 4, "end", Svg.INK, slack / 1_000 + " µs");
    }
    svg.text(
        Svg.RIGHT,
        BOTTOM + 20,
        "end",
        Svg.INK,
        "slack of " + outputs + " outputs, in the order submitted");
  }

  private void drawRun(String title, Recording run, String colour, int titleY) {
    List<Long> slacks = run.slacks();
    DoubleStream.Builder points = DoubleStream.builder();
    for (int i = 0; i < slacks.size(); i++) {
      points
          .add(Svg.LEFT + (double) i / (slacks.size() - 1) * (Svg.RIGHT - Svg.LEFT))
          .add(y(slacks.get(i)));
    }
    svg.line(colour, points.build().toArray());
    svg.text(Svg.LEFT, titleY, "start", colour, title);
  }

  private double y(long slack) {
    return BOTTOM - (double) (slack - least) / (most - least) * (BOTTOM - TOP);
  }
}
