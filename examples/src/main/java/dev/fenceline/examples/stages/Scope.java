package dev.fenceline.examples.stages;

import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedFault;
import dev.fenceline.device.sed.SedListener;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Watches the device's channels, so that the log rests on what fired and not on what was asked. */
final class Scope implements SedListener {
  // Written by whichever thread moves the SED's clock, while the host device's thread reads it.
  private final Queue<Output> fired = new ConcurrentLinkedQueue<>();

  @Override
  public void fired(Output output, long time) {
    fired.add(output);
  }

  @Override
  public void dropped(SedFault fault) {
    // The queue that submitted the output fails with this fault, which is where it is handled.
  }

  /** Returns the timestamps of those of the outputs that have fired. */
  List<Long> edgesOf(List<Output> outputs) {
    return fired.stream().filter(outputs::contains).map(Output::timestamp).toList();
  }

  /** Returns every edge so far, as channel@timestamp, in the order of firing. */
  List<String> edges() {
    return fired.stream().map(output -> output.channel() + "@" + output.timestamp()).toList();
  }
}
