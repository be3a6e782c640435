package dev.fenceline.examples.demo;

import dev.fenceline.examples.accounts.AccountsDemo;
import dev.fenceline.examples.baseline.FencelineRuntime;
import dev.fenceline.examples.baseline.PollingRuntime;
import dev.fenceline.examples.baseline.StreamRuntime;
import dev.fenceline.examples.images.ImagesDemo;
import dev.fenceline.examples.picture.TimelinePicture;
import dev.fenceline.examples.pulses.PulsesDemo;
import dev.fenceline.examples.server.ServerDemo;
import dev.fenceline.executor.Trace;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;

/**
 * Runs the pipeline, the server, the accounts, the images and the pulses, then measures the polling
 * baseline beside Fenceline.
 */
public final class Demo {
  private static final int BLOCKS_PER_PAIR = 200;
  private static final String ROW = "%-58s %22s %12s%n";

  private Demo() {}

  public static void main(String[] args)
      throws InterruptedException, ExecutionException, IOException {
    PrintStream out = System.out;
    out.println("1. Four producers on two hardware queues: two compress, two expand and verify");
    Path folder = Files.createDirectories(Path.of("target").toAbsolutePath());
    Trace trace = Trace.withCapacity(100_000);
    long start = System.nanoTime();
    Pipeline.Totals totals =
        Pipeline.run(BLOCKS_PER_PAIR, trace, line -> out.println("   " + line));
    out.printf(
        Locale.ROOT,
        "   %d blocks verified: %.0f MiB compressed to %.0f MiB and back in %s%n",
        totals.blocks(),
        totals.rawBytes() / (double) (1 << 20),
        totals.packedBytes() / (double) (1 << 20),
        format(Duration.ofNanos(System.nanoTime() - start)));

    Path traceFile = folder.resolve("pipeline-trace.json");
    trace.writeTo(traceFile);
    out.println("   its trace is " + traceFile);
    out.printf("   to see it, open https://ui.perfetto.dev and choose \"Open trace file\"%n%n");

    out.println(
        "2. A server with a scope for each request: one succeeds, one fails, one times out");
    ServerDemo.run(line -> out.println("   " + line));
    out.println();

    out.println("3. Deposits and transfers, in order for each account, on any free thread");
    out.printf("   %s%n%n", AccountsDemo.run());

    out.println("4. One graph for many images, with pooled buffers and a future for each result");
    out.printf("   %s%n%n", ImagesDemo.run());

    out.println("5. A pulse program on a timed-output device");
    PulsesDemo.run(folder.resolve("pulses"), line -> out.println("   " + line));
    out.println();

    out.println("6. The same calls on a polling runtime and on Fenceline");
    List<String> rows = new ArrayList<>();
    for (Scenario scenario : Scenario.values()) {
      out.println("   measuring: " + scenario.title);
      rows.add(
          ROW.formatted(
              scenario.title,
              measure(scenario, new PollingRuntime(2)),
              measure(scenario, new FencelineRuntime(2))));
    }
    out.printf("%n" + ROW, "", "polling", "Fenceline");
    rows.forEach(out::print);
    Path picture = folder.resolve("timeline.svg");
    TimelinePicture.writeTo(picture);
    out.printf("%nBoth on one time axis: %s%n", picture);
  }

  private static String measure(Scenario scenario, StreamRuntime runtime)
      throws InterruptedException, ExecutionException {
    try (runtime) {
      return scenario
          .measure(runtime)
          .map(Demo::format)
          .orElse("not back after " + format(Scenario.PATIENCE));
    }
  }

  private static String format(Duration time) {
    double micros = time.toNanos() / 1e3;
    if (micros >= 1e6) {
      return String.format(Locale.ROOT, "%.1f s", micros / 1e6);
    }
    return micros >= 1e3
        ? String.format(Locale.ROOT, "%.1f ms", micros / 1e3)
        : String.format(Locale.ROOT, "%.1f us", micros);
  }
}
