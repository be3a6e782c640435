package dev.fenceline.executor.rig;

import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.device.sed.SedFault;
import dev.fenceline.device.sed.SedListener;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.executor.lifecycle.Settings;
import dev.fenceline.queues.Parker;
import java.util.List;

/** The shipped executor with no thread, on the shipped SED with stepped time. */
public final class SteppedSed implements SedListener {
  private static final SedConfig CHANNELS = SedConfig.of("a", "b");

  public final SedDevice device;
  public final WorkExecutor<Output> executor;
  private final Worker worker;

  // Plain on purpose: only the dispatch token orders the threads that write these.
  private final StringBuilder outcomes = new StringBuilder();
  private final StringBuilder placements = new StringBuilder();
  private int inLanes;
  private int mostInLanes;

  public SteppedSed(int lanes, int depth, Parker parker) {
    device = SedDevice.stepped(CHANNELS.withLanes(lanes).withDepth(depth), this);
    executor =
        ExecutorInternals.assemble(
            WorkExecutor.builder(device),
            new Settings(0, null, IdlePolicy.park(), () -> 0, parker, 0));
    worker = ExecutorInternals.engineOf(executor).workerFor(0);
  }

  /** The output of a channel that is due in a cycle, and has that cycle as its data. */
  public static Output inCycle(String channel, int cycle) {
    return new Output(channel, 8L * cycle, 0, cycle);
  }

  /** A queue of four slots that the next thread to use it will own. */
  public SoftwareQueue<Output> open(ErrorPolicy policy, Output... outputs) {
    SoftwareQueue<Output> queue = executor.queue("queue").capacity(4).errorPolicy(policy).open();
    queue.enqueueAll(List.of(outputs));
    queue.handOver();
    return queue;
  }

  /** One duty cycle of the worker, which submits what is enqueued. */
  public void dispatch() {
    worker.step();
  }

  /** In order: the data of each output that fired, r if replaced, or its fault's first letter. */
  public String outcomes() {
    return outcomes.toString();
  }

  /** In order: the data of each output that was placed, and its lane in brackets. */
  public String placements() {
    return placements.toString();
  }

  /** For outputs that all fire. */
  public int mostInLanes() {
    return mostInLanes;
  }

  @Override
  public void placed(Output output, int lane) {
    placements.append(output.data()).append('<').append(lane).append('>');
    mostInLanes = Math.max(mostInLanes, ++inLanes);
  }

  @Override
  public void fired(Output output, long time) {
    inLanes--;
    outcomes.append(output.data());
  }

  @Override
  public void replaced(Output output, Output replacement) {
    outcomes.append('r');
  }

  @Override
  public void dropped(SedFault fault) {
    outcomes.append(fault.kind().name().charAt(0));
  }
}
