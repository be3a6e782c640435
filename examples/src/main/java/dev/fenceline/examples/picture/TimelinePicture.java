package dev.fenceline.examples.picture;

import dev.fenceline.examples.baseline.FencelineRuntime;
import dev.fenceline.examples.baseline.PollingRuntime;
import dev.fenceline.examples.baseline.StreamRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Draws the README's picture from a real run: a polling synchronize beside a fence. */
public final class TimelinePicture {
  private static final int LEFT = 130;
  private static final int PANEL = 100;
  private static final int BAR = 22;
  private static final int TICK_MILLIS = 5;

  private final Svg svg = new Svg();
  private final double pixelsPerNano;

  private TimelinePicture(long lastNanos) {
    pixelsPerNano = (Svg.RIGHT - LEFT) / (double) lastNanos;
  }

  public static void writeTo(Path file) throws InterruptedException, IOException {
    Backlog polling = secondRunOn(new PollingRuntime(1));
    Backlog fence = secondRunOn(new FencelineRuntime(1));
    long last = Math.max(polling.end(), fence.end());
    TimelinePicture picture = new TimelinePicture(last);
    picture.panel(0, "Polling: A waits for the whole of B's backlog", polling);
    picture.panel(PANEL, "Fenceline: A waits for its own two commands", fence);
    picture.axis(2 * PANEL, last);
    Files.writeString(
        file,
        picture.svg.finish(
            2 * PANEL + 35, "A's synchronize beside B's backlog, by polling and by a fence"));
  }

  /** The first loads the classes. */
  private static Backlog secondRunOn(StreamRuntime runtime) throws InterruptedException {
    try (runtime) {
      Backlog.run(runtime);
      return Backlog.run(runtime);
    }
  }

  private void panel(int top, String title, Backlog run) {
    svg.text(LEFT, top + 24, "start", Svg.INK, title);
    svg.text(LEFT - 10, top + 50, "end", Svg.INK, "hardware queue");
    for (Backlog.Stretch command : run.commands()) {
      boolean own = command.producer().equals("A");
      bar(
          command,
          top + 34,
          own ? Svg.BLUE : Svg.GREY,
          own ? "white" : Svg.INK,
          command.producer());
    }
    Backlog.Stretch call = run.synchronize();
    svg.text(LEFT - 10, top + 78, "end", Svg.INK, "A's synchronize");
    bar(
        call,
        top + 62,
        Svg.RED,
        "white",
        String.format(Locale.ROOT, "%.1f ms", (call.end() - call.start()) / 1e6));
  }

  private void bar(Backlog.Stretch stretch, int top, String fill, String ink, String label) {
    svg.box(xOf(stretch.start()), top, xOf(stretch.end()) - xOf(stretch.start()), BAR, fill);
    svg.text((xOf(stretch.start()) + xOf(stretch.end())) / 2, top + 16, "middle", ink, label);
  }

  private void axis(int top, long lastNanos) {
    svg.line(Svg.INK, LEFT, top, Svg.RIGHT, top);
    for (long millis = 0; millis * 1_000_000 <= lastNanos; millis += TICK_MILLIS) {
      double x = xOf(millis * 1_000_000);
      svg.line(Svg.INK, x, top, x, top + 5);
      svg.text(x, top + 20, "middle", Svg.INK, millis + " ms");
    }
  }

  private double xOf(long nanos) {
    return LEFT + (double) nanos * pixelsPerNano;
  }
}
