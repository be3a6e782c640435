package dev.fenceline.proofs;

import dev.fenceline.device.IdlePolicy;
import dev.fenceline.executor.ExecutorBuilder;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.lifecycle.Settings;
import dev.fenceline.queues.Parker;
import java.util.function.UnaryOperator;

/**
 * The shipped executor with no thread and a clock that stands still, on a {@link SteppedDevice}.
 * The test's own threads play the workers and the device.
 */
public final class SteppedExecutor {
  private static final int MOST_ROUNDS = 10_000;

  public final WorkExecutor<Runnable> executor;
  public final Engine<Runnable> engine;

  private final SteppedDevice device;

  /** Written by a test that has one thread. */
  private long now;

  public SteppedExecutor(SteppedDevice device, Parker parker, long firstPosition) {
    this(device, parker, firstPosition, UnaryOperator.identity());
  }

  public SteppedExecutor(
      SteppedDevice device,
      Parker parker,
      long firstPosition,
      UnaryOperator<ExecutorBuilder<Runnable>> options) {
    this.device = device;
    this.executor =
        ExecutorInternals.assemble(
            options.apply(WorkExecutor.builder(device)),
            new Settings(0, null, IdlePolicy.park(), () -> now, parker, firstPosition));
    this.engine = ExecutorInternals.engineOf(executor);
  }

  public static SteppedExecutor of(DeviceKind kind, int hardwareQueues, Parker parker) {
    return new SteppedExecutor(new SteppedDevice(kind, hardwareQueues, 16), parker, 0);
  }

  public SoftwareQueue<Runnable> open(String name, int hardwareQueue, int capacity) {
    return executor.queue(name).hardwareQueue(hardwareQueue).capacity(capacity).open();
  }

  public SteppedQueue hardware(int index) {
    return device.queue(index);
  }

  public void advanceClock(long nanos) {
    now += nanos;
  }

  /** One dispatch: by the thread of a host device, or else by the worker if woken. */
  public void dispatch(int index) {
    if (engine.dispatcher(index) instanceof HostRunner<Runnable> runner) {
      runner.takeWakeUp();
      hardware(index).takeSlice(runner);
    } else {
      engine.workerFor(index).step();
    }
  }

  /** One dispatch, and the batches that it gave. */
  public void step(int index) {
    dispatch(index);
    while (hardware(index).runNext()) {}
  }

  /**
   * Dispatches only where a signal has asked for it, so that a lost one shows as work left over.
   * Returns once none is pending.
   */
  public void answerSignals() {
    for (int round = 0; answerOnce(); round++) {
      if (round == MOST_ROUNDS) {
        throw new AssertionError("G9: the dispatcher never comes to rest");
      }
    }
  }

  /** Answers signals and runs batches until real threads would all be asleep. */
  public void runDry() {
    boolean ran = true;
    while (ran) {
      answerSignals();
      ran = false;
      for (int index = 0; index < device.queueCount(); index++) {
        ran |= hardware(index).runNext();
      }
    }
  }

  private boolean answerOnce() {
    boolean answered = false;
    for (Worker worker : engine.workers()) {
      answered |= worker.isWoken();
      worker.step();
    }
    for (int index = 0; index < device.queueCount(); index++) {
      if (engine.dispatcher(index) instanceof HostRunner<Runnable> runner
          && (runner.takeWakeUp() || hardware(index).isAwake())) {
        answered = true;
        hardware(index).takeSlice(runner);
      }
    }
    return answered;
  }
}
