package dev.fenceline.examples.pulses;

import dev.fenceline.device.sed.Channel;
import dev.fenceline.device.sed.Output;
import dev.fenceline.examples.picture.Svg;
import java.util.List;
import java.util.stream.DoubleStream;

/** Draws the channels of some runs, one run under the other, with a cross at each dropped edge. */
final class Waveforms {
  private static final int ROW = 34;
  private static final int HIGH = 18;
  private static final long TICK = 25_000;

  private final Svg svg = new Svg();
  private final long start;
  private final long end;
  private int y;

  private Waveforms(long start, long end) {
    this.start = start;
    this.end = end;
  }

  static String draw(List<LongPulse.Run> runs, long start, long end) {
    Waveforms picture = new Waveforms(start, end);
    runs.forEach(picture::drawRun);
    picture.drawAxis();
    return picture.svg.finish(picture.y + 12, "Waveforms with and without the missing pulses");
  }

  private void drawRun(LongPulse.Run run) {
    y += 30;
    svg.text(Svg.LEFT, y, "start", Svg.INK, run.title());
    for (Channel channel : run.config().channels()) {
      y += ROW;
      svg.text(Svg.LEFT - 10, y - 4, "end", Svg.INK, channel.name());
      drawTrace(run, channel.name());
      run.recording().faults().stream()
          .filter(fault -> fault.channel().equals(channel.name()))
          .forEach(fault -> svg.cross(x(run.config().timeOf(fault.output())), y - HIGH / 2.0));
    }
  }

  private void drawTrace(LongPulse.Run run, String channel) {
    DoubleStream.Builder points = DoubleStream.builder().add(Svg.LEFT).add(y);
    int level = y;
    for (Output output : run.recording().firedOutputs()) {
      if (output.channel().equals(channel)) {
        double x = x(run.config().timeOf(output));
        points.add(x).add(level);
        level = output.data() == 0 ? y : y - HIGH;
        points.add(x).add(level);
      }
    }
    svg.line(Svg.BLUE, points.add(Svg.RIGHT).add(level).build().toArray());
  }

  private void drawAxis() {
    y += 16;
    svg.line(Svg.GREY, Svg.LEFT, y, Svg.RIGHT, y);
    for (long time = (start + TICK - 1) / TICK * TICK; time <= end; time += TICK) {
      svg.line(Svg.GREY, x(time), y, x(time), y + 5);
      svg.text(x(time), y + 19, "middle", Svg.INK, time / 1_000 + " µs");
    }
    y += 19;
  }

  private double x(long time) {
    return Svg.LEFT + (double) (time - start) / (end - start) * (Svg.RIGHT - Svg.LEFT);
  }
}
