package dev.fenceline.examples.stages;

import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.Sequence;
import dev.fenceline.executor.SoftwareQueue;
import java.util.ArrayList;
import java.util.List;

/** The first stage: works out a job's outputs on the host. */
final class Planner {
  private static final long PULSE_WIDTH = 400;

  private final SedConfig config;
  private final SoftwareQueue<Runnable> queue;

  Planner(SedConfig config, SoftwareQueue<Runnable> queue) {
    this.config = config;
    this.queue = queue;
  }

  /** Blocks, because an output is a value that must exist before it can be enqueued. */
  List<Output> plan(String channel, long start) throws InterruptedException {
    // Written by the host device's thread, and read only after the synchronize.
    List<Output> outputs = new ArrayList<>();
    queue.enqueue(
        () -> outputs.addAll(Sequence.of(config).at(start).pulse(channel, PULSE_WIDTH).outputs()));
    queue.synchronize();
    return outputs;
  }
}
