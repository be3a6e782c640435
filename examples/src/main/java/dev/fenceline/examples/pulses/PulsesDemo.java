package dev.fenceline.examples.pulses;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.sed.Analysis;
import dev.fenceline.device.sed.Arbiter;
import dev.fenceline.device.sed.Jitter;
import dev.fenceline.device.sed.Recording;
import dev.fenceline.device.sed.Rehearsal;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.Sequence;
import dev.fenceline.executor.CommandFailedException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Prints a failure, its diagnosis and its cure, first for lane order and then for slack. */
public final class PulsesDemo {
  private static final int TRIALS = 1_000;
  private static final long STARTING_SLACK = 20_000;

  private final Path folder;
  private final Consumer<String> out;

  private PulsesDemo(Path folder, Consumer<String> out) {
    this.folder = folder;
    this.out = out;
  }

  /** Writes the pictures and the waveforms into a folder. */
  public static void run(Path folder, Consumer<String> out)
      throws IOException, InterruptedException {
    PulsesDemo demo = new PulsesDemo(Files.createDirectories(folder), out);
    demo.showLostEdges();
    demo.showLostSlack();
    out.accept("wrote long-pulse.svg, slack.svg and, for GTKWave, long-pulse.vcd in " + folder);
  }

  private void showLostEdges() throws IOException, InterruptedException {
    LongPulse.Run failed = LongPulse.runOn(LongPulse.CONFIG);
    CommandFailedException failure = requireNonNull(failed.failure(), "nothing was dropped");
    out.accept("failure: " + failure.getMessage());
    out.accept("  " + requireNonNull(failure.getCause()).getMessage());

    Analysis analysis = Analysis.of(LongPulse.CONFIG, LongPulse.outputs());
    ("diagnosis: " + analysis.toString().replace("\non", "\n  on")).lines().forEach(out);

    LongPulse.Run cured = LongPulse.runOn(LongPulse.CONFIG.withArbiter(Arbiter.lowestFit()));
    out.accept("cure: " + cured.title());
    out.accept(
        "  or keep the gateware's arbiter, on "
            + analysis.lanesNeeded(Arbiter.nextLane()).orElseThrow()
            + " lanes");

    Files.writeString(
        folder.resolve("long-pulse.svg"), Waveforms.draw(List.of(failed, cured), 120_000, 332_000));
    try (Writer vcd = Files.newBufferedWriter(folder.resolve("long-pulse.vcd"))) {
      failed.recording().writeVcd(vcd);
    }
  }

  /** An edge every microsecond, from a submitter that on average takes 0.9 µs. */
  private void showLostSlack() throws IOException {
    SedConfig config = SedConfig.of("clock").withSpreadingAt(128);
    Sequence ticks = Sequence.of(config);
    ticks.repeat(400, () -> ticks.pulse("clock", 1_000).delay(1_000));
    Rehearsal rehearsal = Rehearsal.of(config, ticks.outputs());
    Jitter jitter = Jitter.steady(600).withStalls(0.02, 5_000).withSeed(9);

    Recording late = rehearsal.run(jitter, STARTING_SLACK);
    long needed = rehearsal.slackNeeded(jitter).orElseThrow();
    Recording safe = rehearsal.run(jitter, needed);
    out.accept("jitter: " + describe(STARTING_SLACK, late));
    out.accept("  " + describe(needed, safe));
    for (int percent : List.of(50, 90, 99)) {
      OptionalLong enough = rehearsal.slackNeeded(jitter, TRIALS, percent / 100.0);
      out.accept(
          "  enough for %d%% of %d seeds: %s"
              .formatted(
                  percent,
                  TRIALS,
                  enough.isPresent() ? enough.getAsLong() + " ns" : "more than the lanes hold"));
    }

    Files.writeString(
        folder.resolve("slack.svg"),
        SlackChart.draw(describe(STARTING_SLACK, late), late, describe(needed, safe), safe));
  }

  private static String describe(long startingSlack, Recording run) {
    return "with a starting slack of "
        + startingSlack
        + " ns, "
        + run.faults().size()
        + " outputs underflow";
  }
}
